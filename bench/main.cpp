// Takes one measurement for the drivers in this folder: a JSON request in, a JSON answer out.

#include <exception>
#include <iostream>
#include <map>
#include <string>

#include "measurements.h"

int main() {
  using namespace priorfit::bench;  // NOLINT(google-build-using-namespace)
  try {
    const std::map<std::string, Json (*)(const Json&)> measurements{
        {"configs", sample_configs},   {"boost", time_boosting}, {"dump", dump_table},
        {"network", time_network},     {"fit", time_fit},        {"inputs", dump_inputs},
        {"portfolio", list_portfolio}, {"ranges", list_ranges},  {"predict", time_prediction},
        {"product", time_product},     {"serve", time_serving}};
    const Json request = Json::parse(std::cin);
    std::cout << measurements.at(request.at("measure"))(request) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
