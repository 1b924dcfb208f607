#include "io/columnar_stream.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/properties.h>

#include <functional>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/arrow_status.h"
#include "table/cells.h"

namespace priorfit {
namespace {

using Batch = std::shared_ptr<arrow::RecordBatch>;

std::optional<Column> to_column(const std::string& name, const arrow::Array& array) {
  const arrow::DataType* type = array.type().get();
  if (const auto* coded = dynamic_cast<const arrow::DictionaryType*>(type))
    type = coded->value_type().get();
  const auto rows = static_cast<size_t>(array.length());
  if (arrow::is_numeric(*type)) {
    if (const auto cast = arrow::compute::Cast(array, arrow::float64()); cast.ok()) {
      std::vector<double> numbers;
      numbers.reserve(rows);
      for (const auto value : dynamic_cast<const arrow::DoubleArray&>(**cast))
        numbers.push_back(value.value_or(kMissing));
      return Column{.name = name, .cells = std::move(numbers)};
    }
  }
  const auto cast = arrow::compute::Cast(array, arrow::large_utf8());
  if (!cast.ok()) return std::nullopt;
  TextCells cells;
  for (const auto text : dynamic_cast<const arrow::LargeStringArray&>(**cast))
    cells.push_back(text.value_or(""));
  return Column{.name = name, .cells = std::move(cells)};
}

class ColumnarStream : public TableStream {
 public:
  /// `read` gives the next batch, or null at the end.
  ColumnarStream(std::function<Batch()> read, std::shared_ptr<arrow::Schema> schema,
                 std::string source, WarningSink warn)
      : read_(std::move(read)),
        schema_(std::move(schema)),
        source_(std::move(source)),
        warn_(std::move(warn)) {}

  std::optional<Table> next() override {
    Batch batch = read_();
    if (!batch && !started_) batch = check(arrow::RecordBatch::MakeEmpty(schema_), source_);
    started_ = true;
    if (!batch) return std::nullopt;
    check(batch->ValidateFull(), source_);
    const auto rows = static_cast<size_t>(batch->num_rows());
    std::vector<size_t> numbers(rows);
    std::iota(numbers.begin(), numbers.end(), rows_ + 1);
    rows_ += rows;
    Table table(source_, std::move(numbers));
    for (int j = 0; j < batch->num_columns(); ++j) {
      const std::string& name = batch->column_name(j);
      if (std::optional<Column> column = to_column(name, *batch->column(j))) {
        table.add(std::move(*column));
        continue;
      }
      table.add(name, std::vector(rows, kMissing));
      if (warn_ && unreadable_.insert(j).second) {
        warn_(fmt::format("{}, column '{}': values of type {} are taken as missing", source_,
                          printable(name), batch->column(j)->type()->name()));
      }
    }
    return table;
  }

 private:
  std::function<Batch()> read_;
  std::shared_ptr<arrow::Schema> schema_;
  std::string source_;
  WarningSink warn_;
  bool started_ = false;
  size_t rows_ = 0;
  std::set<int> unreadable_;
};

}  // namespace

std::unique_ptr<TableStream> open_parquet(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn) {
  // Neither the file nor a row group is read ahead whole, so memory stays bounded.
  parquet::ReaderProperties file_properties;
  file_properties.enable_buffered_stream();
  parquet::ArrowReaderProperties properties;
  properties.set_pre_buffer(false);
  properties.set_batch_size(16384);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(file, file_properties), source);
  const std::shared_ptr<parquet::arrow::FileReader> reader =
      check(builder.properties(properties)->Build(), source);
  const std::shared_ptr<arrow::RecordBatchReader> batches =
      check(reader->GetRecordBatchReader(), source);
  // The batches borrow from `reader`, and a pair destroys its second member first.
  const auto read = [owned = std::pair(reader, batches), source] {
    return check(owned.second->Next(), source);
  };
  return std::make_unique<ColumnarStream>(read, batches->schema(), source, warn);
}

std::unique_ptr<TableStream> open_feather(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn) {
  arrow::ipc::IpcReadOptions options;
  options.use_threads = false;
  const auto reader = check(arrow::ipc::RecordBatchFileReader::Open(file, options), source);
  const auto read = [reader, source, next = 0]() mutable {
    return next < reader->num_record_batches() ? check(reader->ReadRecordBatch(next++), source)
                                               : nullptr;
  };
  return std::make_unique<ColumnarStream>(read, reader->schema(), source, warn);
}

}  // namespace priorfit
