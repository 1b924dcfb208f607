#include "table/cells.h"

#include <fmt/chrono.h>

#include <chrono>
#include <cmath>

#include "base/random.h"
#include "support/support.h"
#include "table/dates.h"
#include "table/levels.h"
#include "table/numbers.h"

namespace priorfit {
namespace {

using enum DecimalMark;
using enum DateOrder;

TEST(Numbers, ReadsUsualSpellings) {
  for (const char* text :
       {"-1234.5", "-1,234.50", "(1,234.5)", "-$1,234.5", "$-1234.5", "$(1,234.50)", "1,234.50-",
        "US$-1234.5", "-1234.5 kr", "CHF -1'234.5", "\u22121 234.5 €", "-1'234.5", "-1.2345e3"}) {
    EXPECT_EQ(parse_number(text, kPoint), -1234.5) << text;
  }
  for (const char* text : {"1234,5", "+1.234,5", "1\u202f234,50", "1,2345E3"}) {
    EXPECT_EQ(parse_number(text, kComma), 1234.5) << text;
  }
  EXPECT_EQ(parse_number("12.3%", kPoint), 0.123);
  EXPECT_EQ(parse_number("1:30:05 PM", kPoint), 48605);
  EXPECT_EQ(text_of(double{0.1F}), "0.1");
  EXPECT_EQ(parse_number("1,23,456", kPoint), 123456);
}

TEST(Numbers, RefusesWhatIsNotOne) {
  for (const char* text : {"", "-", ".", "1,5", "0,123", "1234,567", "1.2.3", "12abc", "1-2", "--1",
                           "nan", "inf", "1e999", "0x10", "12 34", "$"}) {
    EXPECT_EQ(parse_number(text, kPoint), std::nullopt) << text;
  }
  EXPECT_EQ(parse_number("1.5", kComma), std::nullopt);
}

TEST(Numbers, AnyDoubleSurvivesItsText) {
  Random random(0);
  for (int i = 0; i < 2000; ++i) {
    const double value =
        std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(200)) - 100);
    std::string text = text_of(value);
    ASSERT_EQ(parse_number(text, kPoint), value);
    std::ranges::replace(text, '.', ',');
    ASSERT_EQ(parse_number(text, kComma), value);
  }
}

TEST(Dates, EverySpellingOfARandomTimeReadsBack) {
  Random random(0);
  for (int i = 0; i < 300; ++i) {
    const std::chrono::sys_seconds time{std::chrono::seconds(random.below(2'000'000'000))};
    const auto seconds = static_cast<double>(time.time_since_epoch().count());
    const auto spell = [&](std::string_view form) {
      return fmt::format(fmt::runtime(fmt::format("{{:{}}}", form)), time);
    };
    for (const char* form :
         {"%F %T", "%FT%TZ", "%Y/%m/%d %T", "%d.%m.%Y %T", "%m/%d/%Y %I:%M:%S %p", "%m/%d/%y %T",
          "%d-%b-%Y %T", "%B %d, %Y %T", "%a, %d %b %Y %T GMT"}) {
      ASSERT_EQ(parse_date(spell(form), kMonthFirst), seconds) << spell(form);
    }
    ASSERT_EQ(parse_date(spell("%d/%m/%Y %T"), kDayFirst), seconds);
    ASSERT_EQ(parse_date(spell("%FT%T.5+01:30"), kDayFirst), seconds + 0.5 - 5400);
    for (const auto& [part, form] :
         {std::pair(DatePart::kMonth, "%m"), std::pair(DatePart::kDayOfMonth, "%d"),
          std::pair(DatePart::kWeekday, "%u"), std::pair(DatePart::kDayOfYear, "%j"),
          std::pair(DatePart::kHour, "%H")}) {
      ASSERT_EQ(std::floor(date_part(seconds, part)), std::stod(spell(form)));
    }
  }
}

TEST(Dates, RefusesWhatIsNotOne) {
  for (const char* text : {"", "2026", "2026-02-30", "13/13/2026", "1.2.10", "2-10", "May",
                           "10 11 12", "2026-01-01 25:00", "2026-01-01x", "555-12-1234"}) {
    EXPECT_EQ(parse_date(text, kMonthFirst), std::nullopt) << text;
  }
  EXPECT_EQ(parse_date("Feb-2018", kMonthFirst), parse_date("2018-02-01", kMonthFirst));
}

TEST(Levels, SpellingsMergeButCodesDoNot) {
  const auto names = [](const std::vector<std::string>& cells) {
    return collect_levels(test::text_column("", cells)).names;
  };
  using Names = std::vector<std::string>;
  EXPECT_EQ(names({"Paris", " Paris", "PARIS", "Évry", "ÉVRY", "Évry", ""}),
            (Names{"Paris", "Évry"}));
  EXPECT_EQ(names({"aa", "Aa", "AA"}), (Names{"AA", "Aa", "aa"}));
  EXPECT_EQ(names({"10", "2", "2.0", "2", "1.10", "1.1", "02"}),
            (Names{"1.1", "1.10", "02", "2", "10"}));
}

TEST(Levels, AreFoundUnderOtherSpellings) {
  const std::vector<std::string> levels{"01234", "True", "a", "A", "b", "9007199254740993"};
  const LevelIndex index(levels);
  EXPECT_EQ(index.find(1234.0), 0);
  EXPECT_EQ(index.find("1"), std::nullopt);
  EXPECT_EQ(LevelIndex(std::vector<std::string>{"No", "Yes"}).find(1.0), 1);
  EXPECT_EQ(index.find("A"), 3);
  EXPECT_EQ(index.find(" B "), 4);
  EXPECT_EQ(index.find("9007199254740992"), std::nullopt);
  EXPECT_EQ(index.find(kMissing), std::nullopt);
}

}  // namespace
}  // namespace priorfit
