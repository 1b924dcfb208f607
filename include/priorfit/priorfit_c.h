/* Prediction from C, in the library priorfit_c. No call aborts or throws, and any number of threads
 * may use one model at once. Strings are UTF-8; those returned live as long as their model. */
#ifndef PRIORFIT_C_H
#define PRIORFIT_C_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct priorfit_model priorfit_model;

typedef enum { PRIORFIT_OK = 0, PRIORFIT_FAILED = 1, PRIORFIT_BAD_INPUT = 2 } priorfit_status;

/* A raw value: `text` unless that is null, else `number`. NaN and "" mean missing. */
typedef struct {
  const char* text;
  double number;
} priorfit_value;

typedef struct {
  const char* name;
  const char* type; /* "number", "boolean", "category", "date" or "text" */
  size_t level_count;
  const char* const* levels; /* Of a category. */
} priorfit_input;

typedef struct {
  const char* target;
  const char* task; /* "binary", "multiclass" or "regression" */
  size_t input_count;
  const priorfit_input* inputs; /* In the order in which a row gives its values. */
  size_t output_count;          /* One for regression, else a probability per class. */
  const char* const* classes;   /* Null for regression. */
} priorfit_schema;

/* Why this thread's last failed call failed. It lasts until the next failure on this thread. */
const char* priorfit_error(void);

/* On failure `*model` is null. */
priorfit_status priorfit_load(const char* path, priorfit_model** model);
/* As priorfit_load; the bytes are not needed afterwards. */
priorfit_status priorfit_load_bytes(const void* bytes, size_t size, priorfit_model** model);
/* Takes null too. */
void priorfit_free(priorfit_model* model);

/* Null only if `model` is. */
const priorfit_schema* priorfit_get_schema(const priorfit_model* model);

/* `value_count` and `out_count` must equal the schema's input and output counts. Text is read as in
 * the training file. An unreadable number or date is an error; an unseen category is missing. */
priorfit_status priorfit_predict_row(const priorfit_model* model, const priorfit_value* values,
                                     size_t value_count, double* out, size_t out_count);

/* The same for whole rows, end to end, in both arrays. `threads` 0 uses every core. */
priorfit_status priorfit_predict_batch(const priorfit_model* model, const priorfit_value* values,
                                       size_t value_count, double* out, size_t out_count,
                                       int threads);

/* The position of the class to predict for one row's `output_count` probabilities. It is the
 * likeliest, unless the fit tuned a threshold. 0 if an argument is null. */
size_t priorfit_choose_class(const priorfit_model* model, const double* probabilities);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
