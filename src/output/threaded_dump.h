#pragma once

#include <algorithm>
#include <cstdio>
#include <optional>
#include <utility>

#include "atom.h"
#include "error.h"
#include "memory.h"
#include "output.h"
#include "src/core/access_survey.h"
#include "src/lammps/version.h"
#include "src/output/device_rows.h"
#include "src/output/frame_writer.h"
#include "src/output/row_format.h"
#include "src/output/text_dump.h"

namespace tessera {

// The base of Tessera's dump styles. The CPU class still goes through each frame, and writes its
// header. This one stands in where that asks for the rows, and where it has them turned into text.
template <class Cpu>
class ThreadedDump : public Cpu, public TextDump {
 public:
  using Cpu::Cpu;

  Access plan_rows(int index, const Access& of_cpu) override {
    has_device_rows_ = false;
    const LAMMPS_NS::Output& schedule = *this->output;
    std::optional<RowRequest> request = row_request();
    if (!request || of_cpu.ghosts || schedule.mode_dump[index] != 0 || this->pbcflag != 0 ||
        this->refreshflag != 0)
      return of_cpu;
    request->group = this->groupbit;
    request->interval = schedule.every_dump[index];
    request->order = order();
    request->sort_column = std::max(this->sortcol - 1, 0);
    request->with_ids = this->sort_flag != 0 && this->sortcol == 0 && this->nprocs > 1;
    // Otherwise the rows are larger than the fields, and LateDumps packs them beside the run.
    const bool gains = request->group != all_atoms || request->order != RowQuery::Order::host;
    if (!of_cpu.whole_atoms && !(gains && is_buffered_text())) return of_cpu;

    if (!rows_) rows_.emplace(this->lmp, Context::of(this->lmp));
    Inputs inputs;
    inputs.text = substitution(schedule.var_dump[index]);
    if (this->skipflag != 0) inputs.variables = {this->skipindex};
    Access access = rows_->plan(*request).value_or(Access::of_owned_atoms());
    access |= access_of(*this->lmp, inputs);
    if (access.whole_atoms) return of_cpu;
    has_device_rows_ = true;
    access.sees_wrapping |= of_cpu.sees_wrapping;
    return access;
  }
  bool has_device_rows() const override { return has_device_rows_; }

  void defer_next_frame() override { may_defer_ = true; }
  bool advance() override {
    return reporting_failure([&] { return frames_.advance(); });
  }
  void finish() override {
    may_defer_ = false;
    reporting_failure([&] { frames_.finish(); });
  }
  void finish_alone() override {
    reporting_failure([&] { frames_.finish_alone(); });
  }

  void write() override {
    const bool defers = may_defer_ && can_defer();
    finish();
    const bool from_device = has_device_rows_ && rows_->context().atoms.device_leads();
    {
      const FrameSettings settings(*this);
      frame_ = {defers, from_device};
      if (from_device && order() != RowQuery::Order::host) this->sort_flag = 0;
      Cpu::write();
    }
    if (!frame_.deferred_rows) return;
    start_frame(*frame_.deferred_rows);
    // An error on one rank ends the job with the frames under way, so small ones do not wait.
    if (this->nprocs > 1 && this->ntotal < least_rows_between_ranks) finish();
  }

 protected:
  // Nothing if only the CPU class understands the user's.
  virtual std::optional<RowFormat> row_format() const = 0;
  // The columns, thresholds and region; nothing if an option keeps them off the device.
  virtual std::optional<RowRequest> row_request() const = 0;

  // Called on another thread once the rows have been handed over.
  virtual void end_frame() {
    if (std::fflush(this->fp) != 0 || std::ferror(this->fp) != 0) {
      throw Error(
          fmt::format("Error writing dump {}: {}", this->id, LAMMPS_NS::utils::getsyserror()));
    }
    if (this->multifile != 0) close_file(*this);
  }

  void await_thread() const { frames_.await_thread(); }

  // By type.
  std::vector<std::string> names_of(char* const* names) const {
    std::vector<std::string> list(1);
    list.insert(list.end(), names + 1, names + 1 + this->atom->ntypes);
    return list;
  }

 private:
  static constexpr int least_rows_between_ranks = 2000;
  // Of a frame whose text one rank is to hold all at once.
  static constexpr LAMMPS_NS::bigint most_values_between_ranks = 1 << 27;

  // Of the frame that write() is at.
  struct Frame {
    bool defers = false;
    bool from_device = false;
    std::optional<int> deferred_rows = std::nullopt;
  };

  // Gives the dump back what write() hides from the CPU class.
  struct FrameSettings {
    explicit FrameSettings(ThreadedDump& owner)
        : dump(owner), sorts(dump.sort_flag), flushes(dump.flush_flag), many(dump.multifile) {}
    ~FrameSettings() {
      // LAMMPS's sort swaps its buffers, and so counts on their growing together.
      if (dump.sort_flag != sorts) dump.maxbuf = dump.maxids = dump.maxsort = dump.reorderflag = 0;
      dump.sort_flag = sorts;
      dump.flush_flag = flushes;
      dump.multifile = many;
    }
    FrameSettings(const FrameSettings&) = delete;
    FrameSettings& operator=(const FrameSettings&) = delete;

    ThreadedDump& dump;
    int sorts, flushes, many;
  };

  void init_style() override {
    Cpu::init_style();
    const std::shared_ptr<Context> context = Context::find(*this->lmp);
    cores_ = context ? context->threads.cores() : 1;
    has_device_rows_ = false;
    if (rows_ && &rows_->context() != context.get()) rows_.reset();
  }

  // That of the device. A sort over several ranks is LAMMPS's.
  RowQuery::Order order() const {
    using Order = RowQuery::Order;
    if (this->sort_flag == 0 || this->nprocs > 1) return Order::host;
    if (this->sortcol == 0) return Order::by_id;
    return this->sortorder == 0 ? Order::ascending : Order::descending;
  }
  bool is_buffered_text() const { return this->buffer_flag != 0 && this->binary == 0; }
  bool can_defer() const {
    const bool fits = this->atom->natoms * this->size_one < most_values_between_ranks;
    return is_buffered_text() && (fits || this->nprocs == 1 || this->multiproc == this->nprocs);
  }
  // If so, the text is made straight from the device's rows.
  bool leaves_rows_in_place() const {
    return frame_.from_device && is_buffered_text() && this->sort_flag + this->balance_flag == 0;
  }

  int count() override { return frame_.from_device ? rows_->fetch() : Cpu::count(); }

  void pack(LAMMPS_NS::tagint* ids) override {
    if (!frame_.from_device) return Cpu::pack(ids);
    if (leaves_rows_in_place()) return;
    rows_->copy_to(this->buf, ids);
  }

  int convert_string(int rows, double* values) override {
    values_ = leaves_rows_in_place() ? rows_->rows() : values;
    if (frame_.defers) {
      // The header waits in the file's buffer, so that a run that is killed leaves whole frames.
      frame_.deferred_rows = rows;
      this->flush_flag = this->multifile = 0;
      return 0;
    }
    const std::optional<RowFormat> format = row_format();
    if (!format) return Cpu::convert_string(rows, values_);
    FrameWriter::Text& text = frames_.spare_text();
    format->print(values_, rows, this->size_one, cores_, text);
    return join(text);
  }

  // Returns the length, or -1 if LAMMPS cannot count it.
  int join(const FrameWriter::Text& text) {
    std::size_t length = 0;
    for (const std::string& piece : text) length += piece.size();
    if (length >= MAXSMALLINT) return -1;
    if (static_cast<int>(length) >= this->maxsbuf) {
      this->maxsbuf = static_cast<int>(length) + 1;
      this->memory->grow(this->sbuf, this->maxsbuf, "dump:sbuf");
    }
    char* end = this->sbuf;
    for (const std::string& piece : text) end = std::copy(piece.begin(), piece.end(), end);
    return static_cast<int>(length);
  }

  void start_frame(int rows) {
    const auto print = [this, rows, format = row_format()](FrameWriter::Text& text) {
      if (format) return format->print(values_, rows, this->size_one, cores_, text);
      const int length = Cpu::convert_string(rows, values_);
      if (length < 0)
        throw Error(fmt::format("Too much buffered per-proc data for dump {}", this->id));
      text = {std::string(this->sbuf, this->sbuf + length)};
    };
    const auto write_out = [this](FrameWriter::Text& text) {
      for (std::string& piece : text)
        Cpu::write_data(static_cast<int>(piece.size()), reinterpret_cast<double*>(piece.data()));
      end_frame();
    };
    frames_.start({this->world, this->fileproc, this->nclusterprocs}, {print, write_out});
  }

  template <class Action>
  auto reporting_failure(Action action) {
    try {
      return action();
    } catch (const Error& failure) {
      this->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE, std::string(failure.what()));
    }
  }

  int cores_ = 1;
  bool has_device_rows_ = false;
  bool may_defer_ = false;
  Frame frame_;
  double* values_ = nullptr;  // the frame's rows
  std::optional<DeviceRows> rows_;
  FrameWriter frames_;  // last, since its thread reads the others
};

}  // namespace tessera
