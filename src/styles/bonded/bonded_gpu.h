#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <type_traits>

#include "atom.h"
#include "lib/bonded/bonded_term.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/lammps/centroid_stress.h"
#include "src/styles/bonded/topology_reader.h"

namespace tessera {

struct BondedKind {
  const char* name;
  int types;
};

template <class Cpu>
BondedKind kind_of(const LAMMPS_NS::Atom& atom) {
  if constexpr (std::is_base_of_v<LAMMPS_NS::Bond, Cpu>) {
    return {"bonds", atom.nbondtypes};
  } else if constexpr (std::is_base_of_v<LAMMPS_NS::Angle, Cpu>) {
    return {"angles", atom.nangletypes};
  } else if constexpr (std::is_base_of_v<LAMMPS_NS::Dihedral, Cpu>) {
    return {"dihedrals", atom.ndihedraltypes};
  } else {
    return {"impropers", atom.nimpropertypes};
  }
}

// Makes a /gpu style of a CPU bond, angle, dihedral or improper style and an evaluator. It owns the
// device term, and the derived style converts the CPU class's coefficients.
template <class Cpu, template <class> class Evaluator, class Term = BondedTerm<Evaluator>>
class BondedGPU : public Cpu, public ForceStyle {
 public:
  using Coefficients = Evaluator<double>;
  using Row = RowOf<Coefficients>;

  explicit BondedGPU(LAMMPS_NS::LAMMPS* lmp) : Cpu(lmp), ForceStyle(lmp) {}

  // Types count from 1.
  virtual Coefficients coefficients(int type) const = 0;
  virtual std::vector<Row> rows(int /*type*/) const { return {}; }
  // What makes the CPU class do the work in this run, or nothing.
  virtual std::string own_cpu_reason() { return {}; }
  // What the log must say of results in which the CPU is wrong, or nothing.
  virtual std::string difference() const { return {}; }

  void init_style() override {
    Cpu::init_style();
    with_lammps_errors(lammps_, [&] {
      attach(own_cpu_reason());
      if (!term_) term_ = std::make_unique<Term>(context().system, kind_of<Cpu>(*this->atom).name);
    });
    if (const std::string text = difference(); !text.empty()) context().report.note(text);
  }
  void compute(int eflag, int vflag) override {
    needs_cpu_class() ? Cpu::compute(eflag, vflag) : evaluate(eflag, vflag);
  }

  ForceTerm& term() override { return *term_; }
  bool computes() const override { return this->atom->molecular != LAMMPS_NS::Atom::ATOMIC; }

  // Fix adapt writes coefficients with no signal, and there are few, so they are always compared.
  bool update_term() override {
    term_->set_coefficients(of_each_type(&BondedGPU::coefficients));
    send_rows();
    return false;
  }

  void before_evaluation() override {
    if constexpr (members > 2) {
      if (wants_centroid_virial() || has_centroid_stress()) term_->expect_centroid_virials();
    }
  }

  void update_topology() override {
    term_->topology().update(missing_partner_rule(*lammps_), [&](int first_atom) {
      return read_topology(*lammps_, *this, atoms_from(*lammps_, first_atom));
    });
  }
  bool revise_topology(const std::vector<int>& atoms) override {
    return term_->topology().revise(atoms, read_topology(*lammps_, *this, selection_of(atoms)));
  }

  Request start_tallies(int eflag, int vflag) override {
    this->ev_init(eflag, vflag);
    return {this->vflag_global != 0, this->eflag_global != 0, this->vflag_atom != 0,
            this->eflag_atom != 0, wants_centroid_virial()};
  }

  void add_sums(Request request, const Sums<double>& sums) override {
    if (request.energy) this->energy += sums.energy;
    if (request.virial) add_virial(sums.virial, this->virial);
    if constexpr (members > 2) {
      if (request.centroid_virial) term_->add_centroid_virials_to(this->cvatom);
    }
  }

  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override {
    add_to_atoms(request, sums, this->eatom, this->vatom);
  }

 protected:
  // Sends each type its rows(). A style whose types share their rows calls share_rows() instead.
  virtual void send_rows() {
    if constexpr (!std::is_same_v<Row, NoRow>) send_rows_of_types();
  }

  void share_rows(const std::vector<Row>& shared) { term_->set_rows(shared, 0); }

  template <class Condition>
  bool any_type(Condition holds_for) const {
    for (int type = 1; this->allocated != 0 && type <= kind_of<Cpu>(*this->atom).types; ++type) {
      if (this->setflag[type] != 0 && holds_for(type)) return true;
    }
    return false;
  }
  bool has_centroid_stress() const { return any_compute(*lammps_, reads_centroid_virials); }

  // For an error that the kernel raises. All ranks call it.
  BondedFailure<double> failure(const std::string& text) const {
    return BondedFailure<double>::of(context().system.errors.cause_for(text));
  }

  std::unique_ptr<Term> term_;

 private:
  static constexpr int members = Coefficients::members;

  void send_rows_of_types() {
    const std::vector<std::vector<Row>> ragged = of_each_type(&BondedGPU::rows);
    std::size_t longest = 0;
    for (const std::vector<Row>& of_type : ragged) longest = std::max(longest, of_type.size());
    std::vector<Row> table(ragged.size() * longest);
    for (std::size_t type = 0; type < ragged.size(); ++type) {
      std::copy(ragged[type].begin(), ragged[type].end(), table.data() + type * longest);
    }
    term_->set_rows(table, static_cast<int>(longest));
  }

  template <class Value>
  std::vector<Value> of_each_type(Value (BondedGPU::*read)(int) const) const {
    std::vector<Value> table(kind_of<Cpu>(*this->atom).types);
    for (int type = 1; this->allocated != 0 && type <= static_cast<int>(table.size()); ++type) {
      if (this->setflag[type] != 0) table[type - 1] = (this->*read)(type);
    }
    return table;
  }

  bool wants_centroid_virial() const {
    if constexpr (members > 2) return this->cvflag_atom != 0;
    return false;
  }
};

}  // namespace tessera
