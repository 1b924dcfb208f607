// Seeded mutations of good input must be read or refused, and nothing else. PRIORFIT_FUZZ sets how
// many times the usual number are tried.

#include <array>
#include <cstdlib>
#include <fstream>

#include "base/random.h"
#include "learners/portfolio_text.h"
#include "search/lineup.h"
#include "support/support.h"

namespace priorfit {
namespace {

std::string mutated(std::string text, Random& random) {
  static constexpr auto kPieces =
      std::to_array<std::string_view>({",",        ";",
                                       "\t",       "\"",
                                       "'",        "\n",
                                       "\r",       "\\",
                                       "{",        "}",
                                       "[",        "]",
                                       ":",        "%",
                                       "?",        "-",
                                       ".",        "1e999",
                                       "nan",      "null",
                                       "0",        "99999999999999999999",
                                       "\xff\xfe", "\xe2\x82",
                                       "€",        "12/31/9999",
                                       "@data\n",  "@attribute ",
                                       {"\0", 1}});
  for (size_t edits = 1 + random.below(4); edits > 0 && !text.empty(); --edits) {
    const size_t at = random.below(text.size());
    const size_t length = random.below(random.below(4) == 0 ? 200 : 6);
    const size_t kind = random.below(8);
    if (kind == 0) {
      text[at] = static_cast<char>(random.next());
    } else if (kind == 1) {
      text.insert(at, text.substr(random.below(text.size()), length));
    } else {
      text.replace(at, kind % 2 * length, kPieces.at(random.below(kPieces.size())));
    }
  }
  return text;
}

void fuzz(const std::string& good, size_t attempts,
          const std::function<void(const std::string&)>& read) {
  read(good);
  const char* factor = std::getenv("PRIORFIT_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  attempts *= factor == nullptr ? 1 : std::stoul(factor);
  Random random(0);
  size_t refused = 0;
  for (size_t attempt = 0; attempt < attempts; ++attempt) {
    const std::string text = mutated(good, random);
    try {
      read(text);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      FAIL() << error.what() << " on:\n" << text;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, attempts);
}

/// Finds the table, types its columns and encodes them.
void fuzz_file(const std::string& name, const std::string& good) {
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / name;
  fuzz(good, 600, [&](const std::string& text) {
    std::ofstream(path, std::ios::binary) << text;
    dry_run(read_table(path), {.target = "y", .threads = 1});
  });
  std::filesystem::remove(path);
}

std::string rows(char separator, std::string_view amount) {
  std::string text;
  for (int row = 0; row < 14; ++row) {
    text += fmt::format("{1}{2}{0}2026-03-{3}{0}\"kind {4}\"{0}{5}{0}c{4}\n", separator, row,
                        amount, 10 + row, row % 2, row % 3 == 0 ? "yes" : "No");
  }
  return text;
}

TEST(Fuzz, Csv) { fuzz_file("priorfit-fuzz.csv", "price,day,kind,flag,y\n" + rows(',', ".5%")); }

TEST(Fuzz, CsvUnderATitle) {
  fuzz_file("priorfit-fuzz-titled.csv",
            "Report\n\nprice;day;kind;flag;y\n" + rows(';', "1.234,50 €"));
}

TEST(Fuzz, Arff) {
  fuzz_file("priorfit-fuzz.arff",
            "@relation r\n@attribute price real\n@attribute day date\n@attribute 'a kind' string\n"
            "@attribute flag {yes,No}\n@attribute y {c0,c1}\n@data\n{0 3, 1 ?, 2 a, 4 c1}\n" +
                rows(',', ".5"));
}

TEST(Fuzz, Portfolio) {
  const std::string good = R"({"add_order": [1, 0], "configs": [
    {"config_id": 0, "family": "gbdt", "params": {"num_leaves": 8, "extra_trees": true}},
    {"config_id": 1, "family": "tabm", "params": {"layers": "ensemble_view:2 linear_batch_ensemble:4 relu"}}]})";
  fuzz(good, 5000,
       [](const std::string& text) { Lineup({.portfolio = parse_portfolio(text, "it")}); });
}

}  // namespace
}  // namespace priorfit
