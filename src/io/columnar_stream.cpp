#include "io/columnar_stream.h"

#include <arrow/c/bridge.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/iterator.h>
#include <parquet/arrow/reader.h>
#include <parquet/properties.h>

#include <utility>

#include "io/arrow_status.h"
#include "table/arrow_stream.h"

namespace priorfit {
namespace {

using Batch = std::shared_ptr<arrow::RecordBatch>;

/// `read` gives the next batch, or null at the end. Files take the same way in as data frames do.
template <typename Read>
std::unique_ptr<TableStream> to_stream(const Read& read,
                                       const std::shared_ptr<arrow::Schema>& schema,
                                       const std::string& source, const WarningSink& warn,
                                       const char* format) {
  auto batches = arrow::MakeFunctionIterator([read = read]() mutable -> arrow::Result<Batch> {
    ARROW_ASSIGN_OR_RAISE(Batch batch, read());
    if (batch) ARROW_RETURN_NOT_OK(batch->ValidateFull());  // A file's offsets cannot be trusted.
    return batch;
  });
  ArrowArrayStream stream{};
  check(arrow::ExportRecordBatchReader(
            check(arrow::RecordBatchReader::MakeFromIterator(std::move(batches), schema), source),
            &stream),
        source);
  return import_stream(stream, source, warn, format);
}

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
  const auto read = [owned = std::pair(reader, batches)] { return owned.second->Next(); };
  return to_stream(read, batches->schema(), source, warn, "Parquet");
}

std::unique_ptr<TableStream> open_feather(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                          const std::string& source, const WarningSink& warn) {
  arrow::ipc::IpcReadOptions options;
  options.use_threads = false;
  const auto reader = check(arrow::ipc::RecordBatchFileReader::Open(file, options), source);
  const auto read = [reader, next = 0]() mutable {
    return next < reader->num_record_batches() ? reader->ReadRecordBatch(next++) : Batch();
  };
  return to_stream(read, reader->schema(), source, warn, "Feather");
}

}  // namespace priorfit
