#pragma once

#include <memory>

#include "model/neural/operations.h"

namespace priorfit::nn::cpu {

/// Matrix products by oneDNN, on the calling thread. It keeps the code made for each shape.
class Products {
 public:
  Products();
  Products(const Products&) = delete;
  Products& operator=(const Products&) = delete;
  ~Products();

  void multiply(const Product& product);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace priorfit::nn::cpu
