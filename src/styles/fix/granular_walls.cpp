#include "atom.h"
#include "fix_wall_gran_region.h"
#include "lib/granular/grain_wall.h"
#include "lib/runtime/vector_at.h"
#include "region.h"
#include "src/core/body_masses.h"
#include "src/core/registry.h"
#include "src/lammps/contact_models.h"
#include "src/lammps/regions.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {
namespace {

// The base of the granular walls. The device changes the history on every step, and the CPU class
// gets it back whenever LAMMPS may move, write or use it.
template <class Cpu>
class GranularWall : public FixOnDevice<Cpu, GrainWall> {
  using Base = FixOnDevice<Cpu, GrainWall>;

 public:
  using Base::Base;

  std::string obstacle() const override {
    if (has_superellipsoids(*this->atom)) return "superellipsoids";
    return first_obstacle(
        {model_obstacle(*this->model), this->peratom_flag != 0 ? "contacts" : ""});
  }

  void init() override {
    host_leads_ = true;
    body_masses_ = {};
    Cpu::init();
  }
  void post_force(int vflag) override {
    host_leads_ = true;
    Cpu::post_force(vflag);
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (moves()) this->action().plan(step, advance_motion());
  }

  StepAction& send_state() override {
    this->action().configure({this->groupbit, this->update->dt, read_model(*this->model),
                              read_layout({this->model}, this->size_history), this->wallstyle,
                              shape(), faces(), moves()},
                             moves() ? WallMotion{} : advance_motion());
    update_topology();
    return this->action();
  }

  void update_topology() override {
    body_masses_.follow(*this->lmp, this->context().system);
    const auto read = [this](int host, double* row) {
      if (this->use_history != 0) read_row(host, row);
    };
    CarriedValues& history = this->action().history();
    std::exchange(host_leads_, false) ? history.load(read)
                                      : static_cast<void>(history.follow(read));
  }

  void fetch_atom_state() override {
    if (!has_news(this->atom->nlocal)) return;
    this->action().history().download(rows_.data());
    for (int host = 0; host < this->atom->nlocal; ++host) write_row(host, row_of(host));
  }
  void before_host_rebuild() override { fetch_atom_state(); }
  void before_migration(const std::vector<int>& leavers) override {
    if (!has_news(static_cast<int>(leavers.size()))) return;
    this->action().history().download(leavers, rows_.data());
    for (const int host : leavers) write_row(host, row_of(host));
  }

 protected:
  virtual bool moves() const = 0;
  // To the step that LAMMPS's clock shows.
  virtual WallMotion advance_motion() = 0;
  virtual Shape shape() { return {}; }
  virtual int faces() const { return 1; }
  // Between the CPU class and a row of GrainWall's, which starts as zeros.
  virtual void read_row(int host, double* row) const = 0;
  virtual void write_row(int host, const double* row) = 0;

 private:
  // Whether there is any history to download for so many atoms. If so, it makes room for that.
  bool has_news(int atoms) {
    if (host_leads_ || this->use_history == 0 || atoms == 0) return false;
    rows_.resize(static_cast<std::size_t>(this->atom->nlocal) * this->action().history().width());
    return true;
  }
  const double* row_of(std::size_t host) { return &rows_[host * this->action().history().width()]; }

  bool host_leads_ = true;  // the device's history is stale
  BodyMasses body_masses_;
  std::vector<double> rows_;
};

struct GranularPlanes final : GranularWall<LAMMPS_NS::FixWallGran> {
  using GranularWall::GranularWall;

  // The first three styles are the axes. The fourth is that of older versions.
  std::string obstacle() const override {
    return wallstyle > 2 ? "zcylinder" : GranularWall::obstacle();
  }

  bool moves() const override { return wiggle != 0; }
  WallMotion advance_motion() override {
    WallMotion motion{lo, hi, {}, {}, {}};
    if (wshear != 0) motion.velocity.set(axis, vshear);
    if (wiggle == 0) return motion;
    const double phase = omega * static_cast<double>(update->ntimestep - time_origin) * dt;
    motion.velocity.set(axis, amplitude * omega * std::sin(phase));
    if (axis == wallstyle) {
      motion.lo += amplitude * (1 - std::cos(phase));
      motion.hi += amplitude * (1 - std::cos(phase));
    }
    return motion;
  }

  void read_row(int host, double* row) const override {
    const double* values = history_one[host];
    row[0] = std::count(values, values + size_history, 0.0) < size_history ? 1 : 0;
    std::copy_n(values, size_history, row + 1);
  }
  void write_row(int host, const double* row) override {
    for (int k = 0; k < size_history; ++k) history_one[host][k] = row[0] != 0 ? row[1 + k] : 0;
  }
};

struct GranularRegion final : GranularWall<LAMMPS_NS::FixWallGranRegion> {
  using GranularWall::GranularWall;

  std::string obstacle() const override {
    std::string name = fmt::format("{} region {}", region->style, region->id);
    if (!among(region->style, "block cone cylinder plane prism sphere")) return name;
    if (region->varshape != 0) return "variable " + name;
    if (among(region->style, "cone") && region->interior == 0) return "the outside of " + name;
    return first_obstacle(
        {GranularWall::obstacle(), region_obstacle(region), surface_obstacle(*region)});
  }
  bool sees_wrapping() const override { return true; }

  bool moves() const override { return region->dynamic != 0; }
  WallMotion advance_motion() override {
    WallMotion motion{};
    if (!moves()) return motion;
    region->prematch();
    region->set_velocity();
    if (region->moveflag != 0) motion.velocity = vector_at(region->v);
    if (region->rotateflag != 0) {
      motion.spin = vector_at(region->omega);
      motion.pivot = vector_at(region->rpoint);
    }
    return motion;
  }
  Shape shape() override { return context().regions.listed_shape(*region); }
  int faces() const override {
    if (region->interior == 0 || among(region->style, "plane sphere")) return 1;
    return among(region->style, "block prism") ? 6 : 3;
  }

  // Turns a face's number into LAMMPS's, and back. That of a prism starts with z.
  int renumbered(int face) const {
    return faces() == 6 && among(region->style, "prism") ? 4 - face + 2 * (face % 2) : face;
  }
  void read_row(int host, double* row) const override {
    unsigned touched = 0;
    for (int contact = 0; contact < ncontact[host]; ++contact) {
      // The region may have been replaced by one with fewer faces.
      if (walls[host][contact] >= faces()) continue;
      const int face = renumbered(walls[host][contact]);
      std::copy_n(history_many[host][contact], size_history, row + 1 + face * size_history);
      touched |= 1U << face;
    }
    row[0] = touched;
  }
  void write_row(int host, const double* row) override {
    const auto touched = static_cast<unsigned>(row[0]);
    int& count = ncontact[host] = 0;
    for (int face = 0; touched >> face != 0 && count < tmax; ++face) {
      if ((touched >> face & 1U) == 0) continue;
      walls[host][count] = renumbered(face);
      std::copy_n(row + 1 + face * size_history, size_history, history_many[host][count++]);
    }
  }
};

}  // namespace

void add_granular_walls(Registry& registry) {
  registry.fix<GranularPlanes>("wall/gran/gpu");
  registry.fix<GranularRegion>("wall/gran/region/gpu");
}

}  // namespace tessera
