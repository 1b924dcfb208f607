#pragma once

// IWYU pragma: begin_exports
#include "priorfit/config.h"
#include "priorfit/error.h"
#include "priorfit/evaluate.h"
#include "priorfit/explain.h"
#include "priorfit/export.h"
#include "priorfit/fit.h"
#include "priorfit/io.h"
#include "priorfit/model.h"
#include "priorfit/network.h"
#include "priorfit/schema.h"
#include "priorfit/table.h"
#include "priorfit/tune.h"
// IWYU pragma: end_exports
