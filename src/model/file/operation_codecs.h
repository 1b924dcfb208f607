#pragma once

#include <cstddef>

#include "model/file/codecs.h"

// Each kind of stage to and from the manifest. A reader takes how many columns its input has.
namespace priorfit {

struct Writer {
  Builder* builder;
  ContainerWriter* file;
};

Offset<fb::Binning> write_operation(const Writer& to, const Binning& binning);
Offset<fb::Scaling> write_operation(const Writer& to, const Scaling& scaling);
Offset<fb::Generation> write_operation(const Writer& to, const Generation& generation);
Offset<fb::Forest> write_operation(const Writer& to, const Forest& forest);
Offset<fb::Network> write_operation(const Writer& to, const nn::Network& network);
Offset<fb::Linear> write_operation(const Writer& to, const Linear& linear);
Offset<fb::KernelMachine> write_operation(const Writer& to, const KernelMachine& machine);
Offset<fb::Calibration> write_operation(const Writer& to, const Calibration& calibration);
Offset<fb::Blend> write_operation(const Writer& to, const Blend& blend);
Offset<fb::Analyzer> write_operation(const Writer& to, const Analyzer& analyzer);
Offset<fb::Vocabulary> write_operation(const Writer& to, const Vocabulary& vocabulary);
Offset<fb::Projection> write_operation(const Writer& to, const Projection& projection);

Offset<fb::Readout> write_readout(Builder& builder, const Readout& readout);
template <typename Stored>
Readout read_readout(const Stored& stored) {
  return {.base = read_vector(stored.base()),
          .scale = stored.scale(),
          .link = read_enum(stored.link(), Link::kSoftmax)};
}

Binning read_binning(const fb::Binning& stored, size_t columns);
Scaling read_scaling(const fb::Scaling& stored, size_t columns);
Generation read_generation(const fb::Generation& stored, const ContainerReader& file,
                           size_t columns);
/// Linear leaves read the model's `features`.
Forest read_forest(const fb::Forest& stored, const ContainerReader& file, size_t columns,
                   size_t features);
nn::Network read_network(const fb::Network& stored, const ContainerReader& file, size_t columns);
Linear read_linear(const fb::Linear& stored, const ContainerReader& file, size_t columns);
KernelMachine read_kernel_machine(const fb::KernelMachine& stored, const ContainerReader& file,
                                  size_t columns);
Calibration read_calibration(const fb::Calibration& stored, size_t columns);
Analyzer read_analyzer(const fb::Analyzer& stored, size_t text_columns);
Vocabulary read_vocabulary(const fb::Vocabulary& stored, const ContainerReader& file);
Projection read_projection(const fb::Projection& stored, const ContainerReader& file, size_t terms);

}  // namespace priorfit
