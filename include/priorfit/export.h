#pragma once

#include <filesystem>

#include "priorfit/model.h"

namespace priorfit {

/// Creates `folder` with one LightGBM text model per member of the blend, and a manifest.json that
/// gives their weights and features. The folder must not exist, or be empty.
void export_lightgbm(const Model& model, const std::filesystem::path& folder);

}  // namespace priorfit
