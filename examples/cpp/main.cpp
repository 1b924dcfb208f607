// Usage: fit_and_predict TRAIN TARGET TEST

#include <priorfit/priorfit.h>

#include <exception>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: fit_and_predict TRAIN TARGET TEST\n";
    return 2;
  }
  try {
    const auto fitted =
        priorfit::fit(priorfit::read_table(argv[1]), {.target = argv[2], .time = 1});
    fitted.save("model.pfit");
    const auto model = priorfit::load("model.pfit");
    const auto predictions = model.predict(priorfit::read_table(argv[3]));

    for (size_t row = 0; row < predictions.rows(); ++row) {
      std::cout << predictions[row].back() << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
