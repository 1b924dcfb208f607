/* Usage: predict_row MODEL [NAME=VALUE]...   An input that is not named is missing. */

#include <priorfit/priorfit_c.h>
#include <stdio.h>
#include <string.h>

static const char* find_value(const char* name, int count, char** pairs) {
  const size_t length = strlen(name);
  for (int i = 0; i < count; ++i) {
    if (strncmp(pairs[i], name, length) == 0 && pairs[i][length] == '=') {
      return pairs[i] + length + 1;
    }
  }
  return "";
}

static priorfit_status predict(const priorfit_model* model, int count, char** pairs) {
  const priorfit_schema* schema = priorfit_get_schema(model);
  priorfit_value row[schema->input_count];
  for (size_t j = 0; j < schema->input_count; ++j) {
    row[j] = (priorfit_value){.text = find_value(schema->inputs[j].name, count, pairs)};
  }
  double out[schema->output_count];
  const priorfit_status status =
      priorfit_predict_row(model, row, schema->input_count, out, schema->output_count);
  for (size_t k = 0; status == PRIORFIT_OK && k < schema->output_count; ++k) {
    printf("%s %.17g\n", schema->classes ? schema->classes[k] : schema->target, out[k]);
  }
  return status;
}

int main(int argc, char** argv) {
  priorfit_model* model = NULL;
  priorfit_status status = priorfit_load(argv[1], &model);
  if (status == PRIORFIT_OK) status = predict(model, argc - 2, argv + 2);
  if (status != PRIORFIT_OK) fprintf(stderr, "%s\n", priorfit_error());
  priorfit_free(model);
  return (int)status;
}
