#include "base/simd.h"

#include <hwy/targets.h>

namespace priorfit {

std::string_view simd_target() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace priorfit
