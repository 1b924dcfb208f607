#pragma once

#include <memory>
#include <string>

#include "priorfit/model.h"
#include "priorfit/table.h"
#include "table/arrow_abi.h"

namespace priorfit {

/// Takes over an Arrow C stream of record batches, from a file or from a data frame. A column of a
/// type that cannot be imported is all missing, with a warning.
std::unique_ptr<TableStream> import_stream(ArrowArrayStream& stream, std::string source,
                                           WarningSink warn, std::string format = {});

}  // namespace priorfit
