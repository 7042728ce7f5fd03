// One thread takes one atom. The first thread of the first rank adds what belongs to no atom.
#include "kspace/corrections.h"

#include "force/add_sums.h"

namespace tessera {
namespace {

struct SubtractSelfEnergy {
  Mesh mesh;
  AtomStore::View atoms;
  bool first_rank;
  Outputs outputs;

  TESSERA_DEVICE double energy(double charge_sq, double charge_sum) const {
    const double g = mesh.g_ewald;
    return -mesh.coulomb_constant *
           (g * charge_sq / std::sqrt(pi) +
            pi / 2 * charge_sum * mesh.charge_sum / (g * g * mesh.volume()));
  }

  TESSERA_DEVICE void operator()(int atom) const {
    if (atom == 0 && first_rank) {
      outputs.account->copy[0].energy += energy(mesh.charge_sq_sum, mesh.charge_sum);
    }
    if (outputs.request.atom_energy && atom < atoms.count) {
      outputs.atom_sums[atom].energy += energy(square(atoms.charge[atom]), atoms.charge[atom]);
    }
  }
};

template <class Real>
struct SubtractSelfForce {
  static constexpr int block_size = 128;
  Mesh mesh;
  AtomStore::View atoms;
  const Account* amplitudes;
  Vec4<Real>* force;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double> sums = warp_total(thread, *amplitudes).virial;
    const int atom = thread.global_index();
    if (atom >= atoms.count) return;
    const Vec3d points_per_length = mesh.box->inverse_cell.diagonal() * mesh.size.as<double>();
    const Vec3d phase = atoms.position[atom] * points_per_length * (2 * pi);
    const auto wave = [](double angle, double first, double second) {
      return first * std::sin(angle) + 2 * second * std::sin(2 * angle);
    };
    const Vec3d waves{wave(phase.x, sums.xx, sums.xy), wave(phase.y, sums.yy, sums.xz),
                      mesh.z_force ? wave(phase.z, sums.zz, sums.yz) / mesh.slab_factor : 0};
    const double strength =
        -2 * pi * square(atoms.charge[atom]) * mesh.potential_unit() / mesh.charge_unit;
    atomic_add(force + atom, (waves * points_per_length * strength).as<Real>());
  }
};

struct SumMoments {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  Account* moments;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      const double z = atoms.position[atom].z;
      sums.virial.xx = atoms.charge[atom] * z;
      sums.virial.yy = atoms.charge[atom] * z * z;
    }
    add_sums(thread, moments, sums);
  }
};

template <class Real>
struct CorrectSlab {
  static constexpr int block_size = 128;
  Mesh mesh;
  AtomStore::View atoms;
  bool first_rank;
  const Account* moments;
  Vec4<Real>* force;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double> sums = warp_total(thread, *moments).virial;
    const double dipole = sums.xx;
    const double second_moment = sums.yy;
    const int atom = thread.global_index();
    const double net = mesh.charge_sum;
    const double strength = 2 * pi * mesh.coulomb_constant / mesh.volume();
    const double background = net * square(mesh.box->cell.zz * mesh.slab_factor) / 12;
    if (atom < atoms.count) {
      const double charge = atoms.charge[atom];
      const double z = atoms.position[atom].z;
      atomic_add(&force[atom].xyz.z,
                 static_cast<Real>(-2 * strength * charge * (dipole - net * z)));
      if (outputs.request.atom_energy) {
        outputs.atom_sums[atom].energy +=
            strength * charge * (z * dipole - (second_moment + net * z * z) / 2 - background);
      }
    }
    if (atom == 0 && first_rank && outputs.request.energy) {
      // As on the CPU, a net charge this small counts as round-off in this one term.
      const bool charged = std::fabs(net) > 1e-5 || outputs.request.atom_energy;
      outputs.account->copy[0].energy +=
          strength * (square(dipole) - net * ((charged ? second_moment : 0) + background));
    }
  }
};

}  // namespace

void subtract_self_energy(Stream& stream, const System& system, const Mesh& mesh,
                          const Outputs& outputs) {
  for_each(stream, outputs.request.atom_energy ? max(system.atoms.count(), 1) : 1,
           SubtractSelfEnergy{mesh, system.atoms.view(), system.ranks.me() == 0, outputs});
}

void subtract_self_force(Stream& stream, const System& system, const Mesh& mesh,
                         const Account* amplitudes) {
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(
        stream, system.atoms.count(),
        SubtractSelfForce<Real>{mesh, system.atoms.view(), amplitudes, system.atoms.force<Real>()});
  });
}

void sum_slab_moments(Stream& stream, const System& system, Account* moments) {
  launch_threads(stream, system.atoms.count(), SumMoments{system.atoms.view(), moments});
}

void correct_slab(Stream& stream, const System& system, const Mesh& mesh, const Outputs& outputs,
                  const Account* moments) {
  const AtomStore::View atoms = system.atoms.view();
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(stream, max(atoms.count, 1),
                   CorrectSlab<Real>{mesh, atoms, system.ranks.me() == 0, moments,
                                     system.atoms.force<Real>(), outputs});
  });
}

}  // namespace tessera
