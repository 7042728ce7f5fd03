#include "src/output/text_dumps.h"

#include <algorithm>

#include "atom.h"
#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "memory.h"
#include "output.h"
#include "src/core/context.h"
#include "src/output/row_format.h"

namespace tessera {
namespace {

using Column = RowFormat::Column;
using Type = Column::Type;

template <class Cpu>
class ThreadedText : public Cpu {
 public:
  using Cpu::Cpu;

 protected:
  // Nothing if only the CPU class understands the user's.
  virtual std::optional<RowFormat> row_format() const = 0;

  // By type.
  std::vector<std::string> names_of(char* const* names) const {
    std::vector<std::string> list(1);
    list.insert(list.end(), names + 1, names + 1 + this->atom->ntypes);
    return list;
  }

 private:
  void init_style() override {
    Cpu::init_style();
    const std::shared_ptr<Context> context = Context::find(*this->lmp);
    cores_ = context ? context->threads.cores() : 1;
  }

  // LateDumps calls it from a thread of its own.
  int convert_string(int rows, double* values) override {
    constexpr int rows_per_piece = 1000;
    const std::optional<RowFormat> format = row_format();
    if (!format) return Cpu::convert_string(rows, values);
    const int pieces = std::clamp(rows / rows_per_piece, 1, cores_);
    texts_.resize(pieces);
#pragma omp parallel for num_threads(pieces)
    for (int piece = 0; piece < pieces; ++piece) {
      // Neighbouring strings share a cache line.
      std::string text = std::move(texts_[piece]);
      text.clear();
      const Pieces share{rows, pieces};
      for (std::size_t row = share.begin(piece); row < std::size_t(share.end(piece)); ++row)
        format->append(values + row * this->size_one, text);
      texts_[piece] = std::move(text);
    }
    return join_texts();
  }

  // Returns their length, or -1 if LAMMPS cannot count it.
  int join_texts() {
    std::size_t length = 0;
    for (const std::string& text : texts_) length += text.size();
    if (length >= MAXSMALLINT) return -1;
    if (static_cast<int>(length) >= this->maxsbuf) {
      this->maxsbuf = static_cast<int>(length) + 1;
      this->memory->grow(this->sbuf, this->maxsbuf, "dump:sbuf");
    }
    char* end = this->sbuf;
    for (const std::string& text : texts_) end = std::copy(text.begin(), text.end(), end);
    return static_cast<int>(length);
  }

  int cores_ = 1;
  std::vector<std::string> texts_;
};

struct AtomText final : ThreadedText<LAMMPS_NS::DumpAtom> {
  using ThreadedText::ThreadedText;

  std::optional<RowFormat> row_format() const override {
    std::vector<Column> fields(size_one);
    for (int k = 0; k < size_one; ++k)
      fields[k] = {k, k >= 2 && k < 5 ? Type::real : Type::integer};
    return RowFormat::parse(format, std::move(fields));
  }
};

struct XyzText final : ThreadedText<LAMMPS_NS::DumpXYZ> {
  using ThreadedText::ThreadedText;

  std::optional<RowFormat> row_format() const override {
    return RowFormat::parse(
        format,
        {{1, Type::name, names_of(typenames)}, {2, Type::real}, {3, Type::real}, {4, Type::real}});
  }
};

struct CustomText final : ThreadedText<LAMMPS_NS::DumpCustom> {
  using ThreadedText::ThreadedText;

  Column column_at(int k) const {
    if (vtype[k] == Dump::INT) return {k, Type::integer};
    if (vtype[k] == Dump::BIGINT) return {k, Type::big_integer};
    if (vtype[k] == Dump::DOUBLE) return {k, Type::real};
    return {k, Type::name, names_of(typenames)};
  }

  std::optional<RowFormat> row_format() const override {
    std::string line;
    std::vector<Column> fields;
    for (int k = 0; k < nfield; ++k) {
      // Type labels, and columns whose conversions might add up to the right number by chance.
      const std::string own = vformat[k];
      if (vtype[k] == Dump::STRING2 || std::count(own.begin(), own.end(), '%') != 1)
        return std::nullopt;
      line += own;
      fields.push_back(column_at(k));
    }
    return RowFormat::parse(line + "\n", std::move(fields));
  }
};

template <class Style>
LAMMPS_NS::Dump* create(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments) {
  return new Style(lmp, count, arguments);
}

}  // namespace

void use_threaded_text_dumps(LAMMPS_NS::LAMMPS& lmp) {
  auto& styles = *lmp.output->dump_map;
  styles["atom"] = create<AtomText>;
  styles["custom"] = create<CustomText>;
  styles["xyz"] = create<XyzText>;
}

}  // namespace tessera
