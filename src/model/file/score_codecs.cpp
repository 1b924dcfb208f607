#include <span>

#include "model/file/operation_codecs.h"

namespace priorfit {
namespace {

Readout read_checked(const fb::Readout& stored) {
  Readout readout = read_readout(stored);
  require_intact(suits(readout.link, readout.scores()), "a stage's scores do not suit its link");
  return readout;
}

}  // namespace

Offset<fb::Readout> write_readout(Builder& builder, const Readout& readout) {
  return fb::CreateReadoutDirect(builder, &readout.base, readout.scale,
                                 static_cast<uint8_t>(readout.link));
}

Offset<fb::Linear> write_operation(const Writer& to, const Linear& linear) {
  const fb::Blob weights = to.file->add(std::span(linear.weights));
  return fb::CreateLinearDirect(*to.builder, static_cast<uint32_t>(linear.numbers), &linear.levels,
                                &weights, write_readout(*to.builder, linear.readout));
}

Linear read_linear(const fb::Linear& stored, const ContainerReader& file, size_t columns) {
  Linear linear{.numbers = stored.numbers(),
                .levels = read_vector(stored.levels()),
                .weights = file.read<float>(*stored.weights()),
                .readout = read_checked(*stored.readout())};
  require_intact(linear.numbers + linear.levels.size() == columns &&
                     linear.weights.size() == linear.width() * linear.readout.scores(),
                 "a linear model's weights do not match its inputs");
  return linear;
}

Offset<fb::KernelMachine> write_operation(const Writer& to, const KernelMachine& machine) {
  const SupportRows& support = machine.support;
  const fb::Blob rows = to.file->add(std::span(support.values));
  const fb::Blob coefficients = to.file->add(std::span(machine.coefficients));
  return fb::CreateKernelMachine(*to.builder, static_cast<uint8_t>(support.kernel), support.gamma,
                                 static_cast<uint32_t>(support.count), &rows, &coefficients,
                                 write_readout(*to.builder, machine.readout));
}

KernelMachine read_kernel_machine(const fb::KernelMachine& stored, const ContainerReader& file,
                                  size_t columns) {
  KernelMachine machine{
      .support = {.kernel = read_enum(stored.kernel(), SupportRows::Kernel::kLaplace),
                  .gamma = stored.gamma(),
                  .count = stored.count(),
                  .values = file.read<float>(*stored.rows())},
      .coefficients = file.read<float>(*stored.coefficients()),
      .readout = read_checked(*stored.readout())};
  const size_t stride = machine.support.stride();
  require_intact(machine.support.values.size() == stride * columns &&
                     machine.coefficients.size() == stride * machine.readout.scores(),
                 "a kernel machine's rows do not match its inputs");
  return machine;
}

Offset<fb::Calibration> write_operation(const Writer& to, const Calibration& calibration) {
  return fb::CreateCalibration(*to.builder, write_readout(*to.builder, calibration.readout));
}

Calibration read_calibration(const fb::Calibration& stored, size_t columns) {
  Calibration calibration{.readout = read_checked(*stored.readout())};
  require_intact(calibration.readout.outputs() == columns &&
                     calibration.readout.link == (columns == 2 ? Link::kSigmoid : Link::kSoftmax),
                 "a calibration does not match its input");
  return calibration;
}

Offset<fb::Blend> write_operation(const Writer& to, const Blend& blend) {
  return fb::CreateBlendDirect(*to.builder, &blend.weights);
}

}  // namespace priorfit
