// On one rank a solve is one kernel, whose blocks meet at a barrier after each pass. Each block
// then advances its own copy of the scalars, from the same totals. On several ranks each pass is a
// launch of that kernel, with the halo and the sum over the ranks in between.
#include "lib/pair/remote_values.h"
#include "lib/qeq/acks2_method.h"
#include "lib/qeq/charge_solver.h"
#include "lib/qeq/couplings.h"
#include "lib/qeq/qeq_method.h"
#include "lib/ranks/all_reduce.h"
#include "lib/runtime/resident_grid.h"
#include "lib/runtime/vector_at.h"

namespace tessera {
namespace {

// Float entries leave a relative residual of about 1e-7.
constexpr double least_tolerance_in_float = 1e-6;
// While one pass adds to its totals, the last one's may still be read and the next one's are
// cleared.
constexpr int sets_of_totals = 3;
// Several ranks look at the status after as many passes as the last solve took, and then this
// often.
constexpr int passes_per_look = 4;

template <class Method>
struct Progress {
  enum class Stage { iterate, store, done };

  int pass;
  Stage stage;
  typename Method::Scalars scalars;
};

// One thread a slot. A mixed run that solves in double has no pair coordinates of that precision.
template <class Real>
struct PlaceSites {
  AtomStore::View atoms;
  Slots::View slots;
  const PairAtom<float>* fixed_point;
  const ChargeElement* elements;
  PairAtom<Real>* sites;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot >= slots.owned + slots.state->ghosts) return;
    const auto shielding = static_cast<Real>(elements[load(slots.info + slot).type].shielding);
    if constexpr (std::is_same_v<Real, float>) {
      sites[slot] = {load(fixed_point + slot).position, shielding};
    } else {
      const Ghost image = slot < slots.owned ? Ghost{slot, {}} : slots.ghosts[slot - slots.owned];
      sites[slot] = {atoms.position[image.source] + atoms.box->translation(image.shift), shielding};
    }
  }
};

template <class M>
struct Passes {
  using Method = M;
  using Real = typename Method::Real;
  using Matrix = Couplings<Real, Method::bonds>;
  using Stage = typename Progress<Method>::Stage;
  static constexpr int sum_count = Method::sum_count;
  static constexpr int block_size = 256;
  static constexpr int warps = block_size / warp_size;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 3 : 2;

  struct Shared {
    Progress<Method> progress;
    typename Matrix::Cluster clusters[warps];
    Duo<double> sums[warps][sum_count];
  };

  Method method;
  Matrix matrix;
  Progress<Method>* progress;
  Duo<double>* totals;
  bool alone;

  TESSERA_HOST_DEVICE Duo<double>* totals_of(int pass) const {
    return totals + pass % sets_of_totals * sum_count;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    Progress<Method>& now = shared.progress;
    if (thread.index() == 0) now = *progress;
    thread.sync_block();
    if (now.stage == Stage::done) return;
    do {
      run_pass(thread, shared);
      if (!alone) return;
      sync_grid(thread);
      if (thread.index() == 0) conclude(now, thread.block() == 0);
      thread.sync_block();
    } while (now.stage != Stage::done);
  }

  TESSERA_DEVICE void conclude(Progress<Method>& now, bool reports) const {
    if (now.stage == Stage::iterate) {
      if (method.advance(now.scalars, now.pass, totals_of(now.pass))) now.stage = Stage::store;
      ++now.pass;
    } else if (now.stage == Stage::store) {
      now.stage = Stage::done;
      if (!reports) return;
      method.report(now.scalars);
      SolverStatus& status = *method.in.status;
      status.finished = 1;
      status.passes = now.pass;
      ++status.solves;
    }
  }

 private:
  TESSERA_DEVICE void run_pass(Thread thread, Shared& shared) const {
    const Progress<Method>& now = shared.progress;
    const int threads = thread.blocks() * block_size;
    Duo<double> sums[sum_count] = {};
    if (now.stage == Stage::store) {
      for (int row = thread.global_index(); row < method.rows(); row += threads)
        method.store(now.scalars, row);
    } else if (Method::multiplies(now.pass)) {
      // The pieces are sorted by length, so they are dealt to the blocks in turn.
      sums[0] = matrix.multiply(thread, thread.warp() * thread.blocks() + thread.block(),
                                thread.blocks() * warps, shared.clusters[thread.warp()],
                                Method::reach(now.pass));
    } else {
      for (int row = thread.global_index(); row < method.rows(); row += threads)
        method.update(now.scalars, now.pass, row, sums);
    }

    constexpr int lanes_per_sum = warp_size / sum_count;
    const Duo<double> of_warp = warp_sum_each(thread, sums);
    if (thread.lane() % lanes_per_sum == 0)
      shared.sums[thread.warp()][thread.lane() / lanes_per_sum] = of_warp;
    thread.sync_block();
    if (thread.index() >= sum_count) return;
    Duo<double> of_block{};
    for (const auto& sums_of_warp : shared.sums) of_block += sums_of_warp[thread.index()];
    atomic_add(totals_of(now.pass) + thread.index(), of_block);
    if (thread.block() == 0) totals_of(now.pass + 1)[thread.index()] = {};
  }
};

template <class Method>
struct Start {
  const SolverStatus* status;
  Progress<Method>* progress;
  Duo<double>* totals;

  TESSERA_DEVICE void operator()(int sum) const {
    using Stage = typename Progress<Method>::Stage;
    if (sum == 0) *progress = {0, status->finished != 0 ? Stage::done : Stage::iterate, {}};
    totals[sum] = {};
  }
};

template <class Method>
struct Conclude {
  Passes<Method> passes;

  TESSERA_DEVICE void operator()(int /*index*/) const { passes.conclude(*passes.progress, true); }
};

// The route field that gives remote atoms their inputs, and clears their products.
template <class Real>
struct InputField {
  using Value = Words<Real, 2>;

  Duo<Real>*inputs, *products;
  const int* store_index;

  TESSERA_DEVICE Value read(int host) const { return bit_cast<Value>(inputs[store_index[host]]); }
  TESSERA_DEVICE void write(int remote, const Value& input) const {
    inputs[remote] = bit_cast<Duo<Real>>(input);
    products[remote] = {};
  }
};

// The one that adds their products to the owners'.
template <class Real>
struct ProductField {
  using Value = Words<Real, 2>;

  Duo<Real>* products;
  const int* store_index;

  TESSERA_DEVICE Value read(int remote) const { return bit_cast<Value>(products[remote]); }
  TESSERA_DEVICE void write(int host, const Value& product) const {
    atomic_add(products + store_index[host], bit_cast<Duo<Real>>(product));
  }
};

template <class T, class Stored>
T* data_as(const Buffer<Stored>& buffer) {
  return reinterpret_cast<T*>(buffer.data());
}

}  // namespace

ChargeSolver::ChargeSolver(System& system)
    : ForceTerm(system),
      exclusions_(system.device),
      tiles_(system),
      field_(system, 3),
      history_(system, "charge solver", 2 * history_depth),
      border_history_(system.device, "charge solver", 1),
      elements_(system.device, "charge solver"),
      sites_(system.device, "charge solver"),
      vectors_(system.device, "charge solver"),
      inputs_(system.device, "charge solver"),
      products_(system.device, "charge solver"),
      totals_(system.device, "charge solver", 2 * sets_of_totals * Acks2Method::sum_count),
      progress_(system.device, "charge solver",
                max(sizeof(Progress<Acks2Method>), sizeof(Progress<QeqMethod<double>>))),
      status_(system.device, "charge solver"),
      failures_(system.device, SolverStatus::kept_failures) {
  status_.upload(system.stream, {});
}

void ChargeSolver::configure(const ChargeModel& model, const std::vector<ChargeElement>& elements,
                             const ExclusionRules& exclusions, const FieldExtent& field) {
  model_ = model;
  field_extent_ = field;
  elements_.upload(system_.stream, elements);
  exclusions_.set(system_.stream, exclusions);
}

void ChargeSolver::plan_field(std::int64_t step, Vec3d volts_per_length) {
  store_vector(volts_per_length, field_.row(step));
}

void ChargeSolver::fetch_planned_field(Stream& stream) const {
  if (field_extent_.group != 0) field_.fetch(stream);
}

// All are sized for double.
void ChargeSolver::reserve() {
  const AtomStore& atoms = system_.atoms;
  const std::size_t vectors = model_.kind == ChargeModel::Kind::acks2
                                  ? int{Acks2Method::vectors}
                                  : int{QeqMethod<double>::vectors};
  tiles_.reserve(model_.cutoff);
  sites_.reserve(system_.slots.capacity());
  vectors_.reserve(2 * vectors * (atoms.count() + 1));
  inputs_.reserve(std::size_t{2} * atoms.with_remotes());
  products_.reserve(std::size_t{2} * atoms.with_remotes());
}

void ChargeSolver::rebuild(Stream& stream) {
  system_.timer.time(stream, "charge list", [&] { tiles_.rebuild(stream, exclusions_); });
}

void ChargeSolver::rearm(Stream& stream) {
  for_each(stream, 1, Reset<int>{&status_.data()->finished});
}

void ChargeSolver::solve(Stream& stream) {
  system_.timer.time(stream, "charges", [&] {
    if (model_.kind == ChargeModel::Kind::acks2) return solve_by<Acks2Method>(stream);
    if (system_.precision == Precision::mixed && model_.tolerance >= least_tolerance_in_float)
      return solve_by<QeqMethod<float>>(stream);
    solve_by<QeqMethod<double>>(stream);
  });
}

template <class Method>
void ChargeSolver::solve_by(Stream& stream) {
  using Real = typename Method::Real;
  const AtomStore::View atoms = system_.atoms.view();
  auto* sites = data_as<PairAtom<Real>>(sites_);
  for_each(stream, system_.slots.capacity(),
           PlaceSites<Real>{atoms, system_.slots.view(),
                            system_.pair_atoms.view<float>(system_.slots).atoms, elements_.data(),
                            sites});

  PairAtoms::View<Real> slots = system_.pair_atoms.view<Real>(system_.slots);
  slots.atoms = sites;
  auto* inputs = data_as<Duo<Real>>(inputs_);
  auto* products = data_as<Duo<Real>>(products_);
  const double width = model_.cutoff - model_.taper_start;
  const Passes<Method> passes{
      {{atoms, model_, elements_.data(), field_extent_, field_.current(), history_.data(),
        system_.ranks.me() == 0 ? data_as<double>(border_history_) : nullptr,
        data_as<Duo<double>>(vectors_), inputs, products, system_.step_log.data(), status_.data(),
        failures_.data()}},
      {tiles_.view(), tiles_.work_capacity(), slots, atoms.count, elements_.data(), inputs,
       products, static_cast<Real>(1 / width), static_cast<Real>(-model_.taper_start / width),
       static_cast<Real>(model_.bond_softness)},
      data_as<Progress<Method>>(progress_),
      data_as<Duo<double>>(totals_),
      !system_.ranks.several()};
  for_each(stream, Method::sum_count,
           Start<Method>{status_.data(), passes.progress, passes.totals});
  const int blocks = max(1, divide_up(tiles_.work_capacity(), passes.warps));
  if (passes.alone) return launch_resident(stream, blocks, passes);

  const int resident = passes.resident_blocks * system_.device.properties().multiprocessors;
  Route& route = system_.halo.position_route();
  int pass = 0;
  for (int end = status_.host().passes; pass == 0 || !has_stopped(stream); end += passes_per_look) {
    for (; pass <= end; ++pass) {
      const bool multiplies = Method::multiplies(pass);
      if (multiplies) {
        travel(stream, route, Route::Direction::to_remotes,
               InputField<Real>{inputs, products, atoms.store_index});
      }
      launch(stream, min(blocks, resident), passes);
      if (multiplies) {
        travel(stream, route, Route::Direction::to_owners,
               ProductField<Real>{products, atoms.store_index});
      }
      system_.ranks.all_reduce().sum(stream, reinterpret_cast<double*>(passes.totals_of(pass)),
                                     2 * Method::sum_count);
      for_each(stream, 1, Conclude<Method>{passes});
    }
  }
  send_to_remotes(stream, system_, route, atoms.charge);
}

bool ChargeSolver::has_stopped(Stream& stream) {
  system_.host_copier.copy(stream, {status_.to_host(), system_.interrupt.to_host()});
  stream.synchronize();
  return system_.ranks.any(status_.host().finished != 0 || system_.interrupt.host().cause != 0);
}

}  // namespace tessera
