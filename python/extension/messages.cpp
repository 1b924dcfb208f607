#include "messages.h"

#include <utility>

#include "base/text.h"

namespace priorfit::python {

namespace nb = nanobind;

nb::str python_message(std::string_view message) {
  std::string text;
  bool in_option = false;
  bool in_quotes = false;  // Around the user's own text.
  for (size_t i = 0; i < message.size(); ++i) {
    const bool starts_word = i == 0 || message[i - 1] == ' ';
    if (message[i] == '\'') in_quotes = starts_word;
    if (starts_word && !in_quotes && message.substr(i).starts_with("--") &&
        i + 2 < message.size() && is_letter(message[i + 2])) {
      in_option = true;
      i += 2;
      if (message.substr(i).starts_with("from")) {  // A keyword in Python.
        text += "from_model";
        i += 3;
        continue;
      }
    }
    in_option = in_option && (is_letter(message[i]) || message[i] == '-');
    text += in_option && message[i] == '-' ? '_' : message[i];
  }
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void Warnings::raise() {
  for (const std::string& message : std::exchange(messages_, {})) {
    nb::module_::import_("warnings")
        .attr("warn")(python_message(message), nb::handle(PyExc_UserWarning), 3);
  }
}

}  // namespace priorfit::python
