#pragma once

#include <optional>
#include <vector>

#include "atom.h"
#include "src/core/device_compute.h"
#include "src/core/errors.h"
#include "src/styles/compute/compute_on_device.h"
#include "update.h"

namespace tessera {

// The base of the per-atom computes that store their values on the device. Sums, averages and
// formulas read them there, and compute_peratom() downloads them for any other reader.
template <class Cpu>
class AtomValuesGPU : public ComputeOnDevice<Cpu>, public DeviceSample, public DeviceAtomValues {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;
  // The CPU class may free what these point to.
  ~AtomValuesGPU() override { show_cpu_arrays(); }
  AtomValuesGPU(const AtomValuesGPU&) = delete;
  AtomValuesGPU& operator=(const AtomValuesGPU&) = delete;

  // The buffer belongs to the context, which init() may replace.
  void init() override {
    if (Context::find(*this->lmp) != this->context_) values_.reset();
    ComputeOnDevice<Cpu>::init();
  }

  std::optional<AtomQuantities> inputs() const override {
    return this->has_device_form() ? DeviceSample::inputs() : std::nullopt;
  }

  const double* evaluate_on_device() final {
    System& system = this->context_->system;
    if (!values_) values_.emplace(system.device, "analysis");
    values_->reserve(size_of(this->atom->nlocal));
    evaluate(values_->data());
    return values_->data();
  }

  void compute_peratom() final {
    show_cpu_arrays();
    if (!this->context_ || !this->has_device_form() || !takes_host_readers())
      return Cpu::compute_peratom();
    this->invoked_peratom = this->update->ntimestep;
    // Readers may use the ghosts' rows for their own communication.
    on_host_.resize(size_of(this->atom->nmax));
    with_lammps_errors(this->lmp, [&] {
      this->context_->system.stream.copy_and_wait(on_host_.data(), evaluate_on_device(),
                                                  size_of(this->atom->nlocal) * sizeof(double));
    });
    cpu_arrays_ = {this->vector_atom, this->array_atom};
    if (this->size_peratom_cols == 0) {
      this->vector_atom = on_host_.data();
      return;
    }
    rows_.resize(this->atom->nmax);
    for (int row = 0; row < this->atom->nmax; ++row) rows_[row] = &on_host_[size_of(row)];
    this->array_atom = rows_.data();
  }

 protected:
  // Writes a row for each owned atom, in host order.
  virtual void evaluate(double* values) = 0;
  // Whether the device is now the better place to work out values that the host will read.
  virtual bool takes_host_readers() const { return true; }

 private:
  std::size_t size_of(std::size_t rows) const { return rows * max(this->size_peratom_cols, 1); }
  void show_cpu_arrays() {
    if (const auto arrays = std::exchange(cpu_arrays_, std::nullopt))
      std::tie(this->vector_atom, this->array_atom) = *arrays;
  }

  std::optional<Buffer<double>> values_;
  std::vector<double> on_host_;
  std::vector<double*> rows_;
  std::optional<std::pair<double*, double**>> cpu_arrays_;  // while ours are in their place
};

}  // namespace tessera
