#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "manifest_generated.h"
#include "model/file/container.h"
#include "model/graph.h"
#include "model/spread.h"
#include "priorfit/model.h"
#include "priorfit/schema.h"

// Each part of a model to and from the manifest. The readers check all that prediction relies on,
// since a checksum proves only that a file is as its writer left it.
namespace priorfit {

using Builder = flatbuffers::FlatBufferBuilder;
template <typename T>
using Offset = flatbuffers::Offset<T>;
template <typename T>
using List = flatbuffers::Vector<Offset<T>>;

Offset<List<fb::Column>> write_columns(Builder& builder, const std::vector<ColumnSchema>& columns);
Offset<fb::Target> write_target(Builder& builder, const TargetSchema& target);
Schema read_schema(const fb::Manifest& manifest);

Offset<fb::Report> write_report(Builder& builder, const FitReport& report);
FitReport read_report(const fb::Report& stored, const TargetSchema& target);

Offset<List<fb::Stage>> write_stages(Builder& builder, ContainerWriter& file, const Graph& graph);
/// Returns the last stage.
StagePtr read_stages(const ContainerReader& file, const Schema& schema);
std::vector<StagePtr> read_summaries(const ContainerReader& file, const Schema& schema);
std::optional<Spread> read_spread(const ContainerReader& file, const Schema& schema);

/// Writes `write(item)` for each item.
template <typename Items, typename Write>
auto write_list(Builder& builder, const Items& items, const Write& write) {
  std::vector<decltype(write(*items.begin()))> offsets;
  offsets.reserve(items.size());
  for (const auto& item : items) offsets.push_back(write(item));
  return builder.CreateVector(offsets);
}

/// Of numbers or structs. It copies bytes, since the verifier lets doubles lie off their alignment.
template <typename Stored>
auto read_vector(const flatbuffers::Vector<Stored>* stored) {
  std::vector<std::remove_const_t<std::remove_pointer_t<Stored>>> items(
      flatbuffers::VectorLength(stored));
  if (!items.empty()) std::memcpy(items.data(), stored->Data(), items.size() * sizeof(items[0]));
  return items;
}

inline std::vector<std::string> read_strings(const List<flatbuffers::String>* stored) {
  std::vector<std::string> strings;
  strings.reserve(flatbuffers::VectorLength(stored));
  for (size_t i = 0; i < flatbuffers::VectorLength(stored); ++i) {
    strings.push_back(stored->Get(i)->str());
  }
  return strings;
}

template <typename Enum>
Enum read_enum(uint8_t value, Enum last) {
  require_intact(value <= static_cast<uint8_t>(last), "it names an unknown kind");
  return static_cast<Enum>(value);
}

}  // namespace priorfit
