// One thread takes one atom. The first thread of the first rank adds what belongs to no atom.
#include "lib/kspace/corrections.h"

#include "lib/force/add_sums.h"

namespace tessera {
namespace {

struct SubtractSelfEnergy {
  SumSettings sum;
  AtomStore::View atoms;
  bool first_rank;
  Outputs outputs;

  TESSERA_DEVICE double energy(double charge_sq, double charge_sum) const {
    const double g = sum.g_ewald;
    return -sum.coulomb_constant *
           (g * charge_sq / std::sqrt(pi) +
            pi / 2 * charge_sum * sum.charge_sum / (g * g * sum.cell_volume(*atoms.box)));
  }

  TESSERA_DEVICE void operator()(int atom) const {
    if (atom == 0 && first_rank) {
      outputs.accumulator->copy[0].energy += energy(sum.charge_sq_sum, sum.charge_sum);
    }
    if (outputs.request.atom_energy && atom < atoms.count) {
      const double charge = sum.counted(atoms.charge[atom]);
      outputs.atom_sums[atom].energy += energy(square(charge), charge);
    }
  }
};

template <class Real>
struct SubtractSelfForce {
  static constexpr int block_size = 128;
  Mesh mesh;
  Charges<Real> charges;
  const Accumulator* amplitudes;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double> sums = warp_total(thread, *amplitudes).virial;
    const int atom = thread.global_index();
    if (atom >= charges.atoms.count) return;
    const Vec3d points_per_length = mesh.box->inverse_cell.diagonal() * mesh.cells_per_box();
    // The CPU measures from the origin, which a slab need not follow: its z forces differ anyway.
    const Vec3d start{0, 0, mesh.slab_factor != 1 ? mesh.box->lo.z : 0};
    const Vec3d phase = (charges.position[atom] - start) * points_per_length * (2 * pi);
    const auto wave = [](double angle, double first, double second) {
      return first * std::sin(angle) + 2 * second * std::sin(2 * angle);
    };
    const Vec3d waves{wave(phase.x, sums.xx, sums.xy), wave(phase.y, sums.yy, sums.xz),
                      mesh.z_force ? wave(phase.z, sums.zz, sums.yz) : 0};
    const double charge = mesh.counted(charges.atoms.charge[atom]);
    const double strength = -2 * pi * square(charge) * mesh.potential_unit() / mesh.charge_unit;
    atomic_add(charges.force + atom, (waves * points_per_length * strength).as<Real>());
  }
};

struct SumMoments {
  static constexpr int block_size = 128;
  SumSettings sum;
  AtomStore::View atoms;
  const Vec3d* charge_position;
  Accumulator* moments;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      const double charge = sum.counted(atoms.charge[atom]);
      sums.virial.xx = charge * charge_position[atom].z;
      sums.virial.yy = charge * square(charge_position[atom].z);
    }
    add_sums(thread, moments, sums);
  }
};

template <class Real>
struct CorrectSlab {
  static constexpr int block_size = 128;
  SumSettings sum;
  Charges<Real> charges;
  bool first_rank;
  const Accumulator* moments;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const AtomStore::View& atoms = charges.atoms;
    const Tensor<double> sums = warp_total(thread, *moments).virial;
    const double dipole = sums.xx;
    const double second_moment = sums.yy;
    const int atom = thread.global_index();
    const double net = sum.charge_sum;
    const double strength = 2 * pi * sum.coulomb_constant / sum.cell_volume(*atoms.box);
    const double background = net * square(atoms.box->cell.zz * sum.slab_factor) / 12;
    if (atom < atoms.count) {
      const double charge = sum.counted(atoms.charge[atom]);
      const double z = charges.position[atom].z;
      atomic_add(&charges.force[atom].xyz.z,
                 static_cast<Real>(-2 * strength * charge * (dipole - net * z)));
      if (outputs.request.atom_energy) {
        outputs.atom_sums[atom].energy +=
            strength * charge * (z * dipole - (second_moment + net * z * z) / 2 - background);
      }
    }
    if (atom == 0 && first_rank && outputs.request.energy) {
      // As on the CPU, a net charge this small counts as round-off in this one term.
      const bool charged = std::fabs(net) > 1e-5 || outputs.request.atom_energy;
      outputs.accumulator->copy[0].energy +=
          strength * (square(dipole) - net * ((charged ? second_moment : 0) + background));
    }
  }
};

}  // namespace

void subtract_self_energy(Stream& stream, const System& system, const SumSettings& sum,
                          const Outputs& outputs) {
  if (!outputs.request.energy && !outputs.request.atom_energy) return;
  for_each(stream, outputs.request.atom_energy ? max(system.atoms.count(), 1) : 1,
           SubtractSelfEnergy{sum, system.atoms.view(), system.ranks.me() == 0, outputs});
}

template <class Real>
void subtract_self_force(Stream& stream, const Mesh& mesh, const Charges<Real>& charges,
                         const Accumulator* amplitudes) {
  launch_threads(stream, charges.atoms.count, SubtractSelfForce<Real>{mesh, charges, amplitudes});
}

template <class Real>
void SlabCorrection::apply(Stream& stream, const SumSettings& sum, const Charges<Real>& charges,
                           const Outputs& outputs) {
  if (!sum.slab_correction) return;
  const AtomStore::View& atoms = charges.atoms;
  moments_.zero(stream, 1);
  launch_threads(stream, atoms.count, SumMoments{sum, atoms, charges.position, moments_.data()});
  rank_sums_.total(stream, moments_.data());
  launch_threads(
      stream, max(atoms.count, 1),
      CorrectSlab<Real>{sum, charges, system_.ranks.me() == 0, moments_.data(), outputs});
}

template void subtract_self_force(Stream&, const Mesh&, const Charges<float>&, const Accumulator*);
template void subtract_self_force(Stream&, const Mesh&, const Charges<double>&, const Accumulator*);
template void SlabCorrection::apply(Stream&, const SumSettings&, const Charges<float>&,
                                    const Outputs&);
template void SlabCorrection::apply(Stream&, const SumSettings&, const Charges<double>&,
                                    const Outputs&);

}  // namespace tessera
