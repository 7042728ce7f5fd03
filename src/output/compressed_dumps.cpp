// Where a library's header is missing, its styles stay LAMMPS's own.
#include "src/output/compressed_dumps.h"

#include "src/output/dump_styles.h"

#if __has_include(<zlib.h>)
#define TESSERA_HAS_ZLIB
#include <COMPRESS/dump_atom_gz.h>
#include <COMPRESS/dump_custom_gz.h>
#include <COMPRESS/dump_xyz_gz.h>
#endif

#if __has_include(<zstd.h>)
#include <zstd.h>
#if ZSTD_VERSION_NUMBER >= 10400
#define LAMMPS_ZSTD
#include <COMPRESS/dump_atom_zstd.h>
#include <COMPRESS/dump_custom_zstd.h>
#include <COMPRESS/dump_xyz_zstd.h>
#endif
#endif

namespace tessera {
namespace {

template <class Style>
class Compressed final : public Style {
 public:
  using Style::Style;
  // The other thread may still come to end_frame().
  ~Compressed() override { this->await_thread(); }
  Compressed(const Compressed&) = delete;
  Compressed& operator=(const Compressed&) = delete;

 private:
  void end_frame() override {
    if (this->multifile != 0) return this->writer.close();
    if (this->flush_flag != 0) this->writer.flush();
  }
};

}  // namespace

void use_threaded_compressed_dumps([[maybe_unused]] LAMMPS_NS::LAMMPS& lmp) {
  using namespace LAMMPS_NS;
#ifdef TESSERA_HAS_ZLIB
  replace_dump_style<Compressed<AtomDump<DumpAtomGZ>>>(lmp, "atom/gz");
  replace_dump_style<Compressed<CustomDump<DumpCustomGZ>>>(lmp, "custom/gz");
  replace_dump_style<Compressed<XyzDump<DumpXYZGZ>>>(lmp, "xyz/gz");
#endif
#ifdef LAMMPS_ZSTD
  replace_dump_style<Compressed<AtomDump<DumpAtomZstd>>>(lmp, "atom/zstd");
  replace_dump_style<Compressed<CustomDump<DumpCustomZstd>>>(lmp, "custom/zstd");
  replace_dump_style<Compressed<XyzDump<DumpXYZZstd>>>(lmp, "xyz/zstd");
#endif
}

}  // namespace tessera
