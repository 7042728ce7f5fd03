#pragma once

#include <mpi.h>

#include <functional>
#include <future>
#include <string>
#include <vector>

namespace tessera {

// Takes one frame of a text dump at a time from its rows to its file, while the run goes on. Each
// rank formats its own rows on a second thread. Only the main thread may use MPI, so it passes the
// text on between steps. The rank that has the file writes once the frame is whole.
class FrameWriter {
 public:
  using Text = std::vector<std::string>;  // in pieces

  // The ranks that share a file: the one that has it, and those that follow it.
  struct Cluster {
    MPI_Comm world;
    int first;
    int size;  // known to the first alone
  };
  // Both run on another thread, and throw if they fail.
  struct Frame {
    std::function<void(Text&)> format;
    std::function<void(Text&)> write;
  };

  FrameWriter() = default;
  ~FrameWriter();
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;

  // The last frame must be finished. All ranks call it.
  void start(const Cluster& cluster, Frame frame);
  // Does what needs no wait. Returns whether the frame needs another call to get to the file.
  bool advance();
  // Returns once this rank has done its part. All ranks call it.
  void finish();
  // The same, as far as it goes without the other ranks' help.
  void finish_alone();
  void await_thread() const;
  // Between frames, for a dump that formats one itself.
  Text& spare_text() { return own_; }

 private:
  enum class Stage { idle, formatting, sending, gathering, writing };
  enum class Wait { no, yes };

  void proceed(Wait wait);
  bool task_has_ended(Wait wait);
  void send();
  bool has_sent(Wait wait);
  bool has_gathered(Wait wait);

  Stage stage_ = Stage::idle;
  Cluster cluster_{};
  MPI_Comm messages_ = MPI_COMM_NULL;  // apart from LAMMPS's, which go on meanwhile
  int rank_ = 0;
  int sender_ = 0;  // whose text comes next
  Frame frame_;
  Text own_, received_;
  std::vector<MPI_Request> sends_;
  std::future<void> task_;
};

}  // namespace tessera
