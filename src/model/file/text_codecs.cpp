#include "model/file/operation_codecs.h"

namespace priorfit {

Offset<fb::Analyzer> write_operation(const Writer& to, const Analyzer& analyzer) {
  return fb::CreateAnalyzer(*to.builder, analyzer.column, static_cast<uint8_t>(analyzer.unit),
                            analyzer.plain, analyzer.shortest, analyzer.longest);
}

Analyzer read_analyzer(const fb::Analyzer& stored, size_t text_columns) {
  require_intact(stored.column() < text_columns && stored.longest() <= Analyzer::kLongest,
                 "an analyzer does not match the columns");
  return {.column = stored.column(),
          .unit = read_enum(stored.unit(), Analyzer::Unit::kCharacters),
          .plain = stored.plain(),
          .shortest = stored.shortest(),
          .longest = stored.longest()};
}

Offset<fb::Vocabulary> write_operation(const Writer& to, const Vocabulary& vocabulary) {
  const fb::Blob hashes = to.file->add(vocabulary.terms.keys());
  const fb::Blob idf = to.file->add(std::span(vocabulary.idf));
  return fb::CreateVocabulary(*to.builder, &hashes, &idf,
                              static_cast<uint8_t>(vocabulary.frequency));
}

Vocabulary read_vocabulary(const fb::Vocabulary& stored, const ContainerReader& file) {
  const std::vector<uint64_t> hashes = file.read<uint64_t>(*stored.hashes());
  Vocabulary vocabulary{.terms = HashIndex(hashes.size()),
                        .idf = file.read<float>(*stored.idf()),
                        .frequency = read_enum(stored.frequency(), TermFrequency::kBinary)};
  for (const uint64_t hash : hashes) vocabulary.terms.add(hash);
  require_intact(vocabulary.terms.keys().size() == vocabulary.idf.size(),
                 "a vocabulary's weights do not match its terms");
  return vocabulary;
}

Offset<fb::Projection> write_operation(const Writer& to, const Projection& projection) {
  const fb::Blob matrix =
      to.file->add(std::span(projection.matrix).first(projection.matrix.size() - kVectorLanes));
  return fb::CreateProjection(*to.builder, &matrix, write_readout(*to.builder, projection.readout),
                              projection.unit_length);
}

Projection read_projection(const fb::Projection& stored, const ContainerReader& file,
                           size_t terms) {
  Projection projection{.matrix = file.read<hwy::bfloat16_t>(*stored.matrix()),
                        .readout = read_readout(*stored.readout()),
                        .unit_length = stored.unit_length()};
  const Readout& readout = projection.readout;
  const bool any_width = readout.link == Link::kIdentity && readout.scores() > 0;
  require_intact((any_width || suits(readout.link, readout.scores())) &&
                     projection.matrix.size() == terms * readout.scores(),
                 "a projection does not match its vocabularies");
  projection.matrix.resize(projection.matrix.size() + kVectorLanes);
  return projection;
}

}  // namespace priorfit
