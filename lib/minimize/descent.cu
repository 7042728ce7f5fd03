// One thread moves one atom. The line's vectors are in the host's order, so that neither a sort nor
// a new load of the store disturbs them.
#include "lib/minimize/descent.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/observe/sampler_kernels.h"

namespace tessera {
namespace {

struct Line {
  Vec3d *start, *force, *direction;
};

Line line_of(const AtomStore& atoms) {
  return {atoms.data(field::line_start), atoms.data(field::line_force),
          atoms.data(field::line_direction)};
}

TESSERA_DEVICE double largest_component(Vec3d v) {
  return max(max(std::fabs(v.x), std::fabs(v.y)), std::fabs(v.z));
}

// The base of the terms that FoldAtoms sums.
struct OfDescent {
  using Result = DescentSums;

  static TESSERA_HOST_DEVICE Result nothing() { return {}; }
  static TESSERA_HOST_DEVICE Result fold(const Result& a, const Result& b) {
    return {a.force_sq + b.force_sq,
            a.force_along + b.force_along,
            a.force_on_last_line + b.force_on_last_line,
            a.direction_sq + b.direction_sq,
            max(a.largest_force_sq, b.largest_force_sq),
            max(a.largest_force, b.largest_force),
            max(a.largest_direction, b.largest_direction),
            max(a.largest_acceleration, b.largest_acceleration)};
  }
  static TESSERA_DEVICE Result of_atom(Vec3d force, Vec3d direction) {
    return {norm_sq(force),
            dot(force, direction),
            0,
            norm_sq(direction),
            norm_sq(force),
            largest_component(force),
            largest_component(direction),
            0};
  }
};

template <class Real>
struct AimLine : OfDescent {
  MovingAtoms<Real> atoms;
  Line line;
  double beta;

  TESSERA_DEVICE Result operator()(const SampledAtoms& /*sampled*/, int atom) const {
    const int host = atoms.host_index[atom];
    const Vec3d force = atoms.force_on(atom);
    Vec3d direction = force;
    if (beta != 0) direction += line.direction[host] * beta;
    line.start[host] = atoms.position[atom];
    line.force[host] = force;
    line.direction[host] = direction;
    return of_atom(force, direction);
  }
};

template <class Real>
struct MeasureLine : OfDescent {
  MovingAtoms<Real> atoms;
  Line line;

  TESSERA_DEVICE Result operator()(const SampledAtoms& /*sampled*/, int atom) const {
    const int host = atoms.host_index[atom];
    const Vec3d force = atoms.force_on(atom);
    Result result = of_atom(force, line.direction[host]);
    result.force_on_last_line = dot(force, line.force[host]);
    return result;
  }
};

template <class Real>
struct MeasureMotion : OfDescent {
  MovingAtoms<Real> atoms;
  const double* kick;  // may be null

  TESSERA_DEVICE Result operator()(const SampledAtoms& /*sampled*/, int atom) const {
    Vec3d velocity = atoms.velocity[atom];
    if (kick != nullptr && *kick != 0) {
      velocity += atoms.kick(atom, *kick);
      atoms.velocity[atom] = velocity;
    }
    Result result = of_atom(atoms.force_on(atom), velocity);
    result.largest_acceleration = result.largest_force / atoms.mass[atom];
    return result;
  }
};

struct MoveAlongLine {
  AtomStore::View atoms;
  Line line;
  LinePoint point;

  // A rebuild may have wrapped the atom since the line began.
  TESSERA_DEVICE Vec3d start_beside(int host, Vec3d position) const {
    const Box& box = point.first_box;
    const Vec3d lengths = box.inverse_cell * (position - line.start[host]);
    const Vec3d wraps{std::rint(lengths.x), std::rint(lengths.y), std::rint(lengths.z)};
    return line.start[host] + box.cell * (wraps * box.periodic.as<double>());
  }

  TESSERA_DEVICE void operator()(int atom) const {
    if (atom == 0 && point.dilated_group != 0) *atoms.box = point.box;
    if (atom >= atoms.count) return;
    const int host = atoms.host_index[atom];
    Vec3d position = start_beside(host, atoms.position[atom]);
    if (point.alpha != 0) {
      if ((atoms.groups[atom] & point.dilated_group) != 0)
        position = point.box.lo + point.box.cell * point.first_box.fractional(position);
      position += line.direction[host] * point.alpha;
    }
    atoms.position[atom] = position;
  }
};

template <class Real>
struct MoveDamped {
  MovingAtoms<Real> atoms;
  DampedMove move;
  double* late_kick;

  TESSERA_DEVICE double limited(double speed) const {
    return std::fabs(speed) > move.max_speed ? std::copysign(move.max_speed, speed) : speed;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    if (atom == 0) *late_kick = move.kick_with_new_forces;
    const Vec3d kicked = atoms.velocity[atom] + atoms.kick(atom, move.first_kick);
    const Vec3d mixed = kicked * move.velocity_share + atoms.force_on(atom) * move.force_share;
    const Vec3d velocity{limited(mixed.x), limited(mixed.y), limited(mixed.z)};
    atoms.position[atom] += velocity * move.dt;
    atoms.velocity[atom] = move.stops ? Vec3d{} : velocity + atoms.kick(atom, move.second_kick);
  }
};

}  // namespace

Descent::Descent(System& system, Method method)
    : StepAction(system),
      method_(method),
      late_kick_(system.device, "fix state", 1),
      of_block_(system.device, tuning::sampler_blocks(system.device.properties())) {}

void Descent::start() {
  late_kick_.zero(system_.stream, 1);
  if (method_ != Method::line_search) return;
  system_.atoms.keep(system_.stream, {field::line_start, field::line_force, field::line_direction});
}

int Descent::blocks() const {
  return min(divide_up(system_.atoms.count(), FoldAtoms<MeasureLine<double>>::block_size),
             tuning::sampler_blocks(system_.device.properties()));
}

template <template <class> class Term, class... Arguments>
void Descent::sum(Stream& stream, const Arguments&... arguments) {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    const Term<Real> term{{}, {system_.atoms.view(), system_.atoms.force<Real>()}, arguments...};
    launch(stream, blocks(),
           FoldAtoms<Term<Real>>{sampled_atoms(system_), all_atoms, term, of_block_.data()});
  });
}

void Descent::aim(double beta) {
  sum<AimLine>(system_.stream, line_of(system_.atoms), beta);
  system_.stream.synchronize();
}

void Descent::move(const LinePoint& point) {
  for_each(system_.stream, max(system_.atoms.count(), 1),
           MoveAlongLine{system_.atoms.view(), line_of(system_.atoms), point});
}

void Descent::move(const DampedMove& move) {
  const AtomStore& atoms = system_.atoms;
  // A rank without atoms may gain some before the kick.
  if (atoms.count() == 0)
    return late_kick_.upload(system_.stream, std::vector{move.kick_with_new_forces});
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for_each(system_.stream, atoms.count(),
             MoveDamped<Real>{{atoms.view(), atoms.force<Real>()}, move, late_kick_.data()});
  });
}

void Descent::measure() {
  sum<MeasureMotion>(system_.stream, static_cast<const double*>(nullptr));
  system_.stream.synchronize();
}

void Descent::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  if (method_ == Method::line_search) return sum<MeasureLine>(stream, line_of(system_.atoms));
  sum<MeasureMotion>(stream, late_kick_.data());
}

DescentSums Descent::sums() const {
  DescentSums total{};
  for (int block = 0; block < blocks(); ++block) total = OfDescent::fold(total, of_block_[block]);
  return total;
}

}  // namespace tessera
