#include "src/output/frame_writer.h"

#include <chrono>
#include <utility>

namespace tessera {
namespace {

// The tags of a rank's pieces.
constexpr int more_follow = 0, last_piece = 1;

}  // namespace

FrameWriter::~FrameWriter() {
  await_thread();
  if (messages_ != MPI_COMM_NULL) MPI_Comm_free(&messages_);
}

void FrameWriter::start(const Cluster& cluster, Frame frame) {
  cluster_ = cluster;
  frame_ = std::move(frame);
  if (messages_ == MPI_COMM_NULL) MPI_Comm_dup(cluster.world, &messages_);
  MPI_Comm_rank(messages_, &rank_);
  sender_ = rank_ + 1;
  const bool alone = rank_ == cluster.first && cluster.size == 1;
  task_ = std::async(std::launch::async, [this, alone] {
    frame_.format(own_);
    if (alone) frame_.write(own_);
  });
  stage_ = alone ? Stage::writing : Stage::formatting;
}

bool FrameWriter::advance() {
  proceed(Wait::no);
  return stage_ != Stage::idle && stage_ != Stage::writing;
}

void FrameWriter::finish() { proceed(Wait::yes); }

void FrameWriter::await_thread() const {
  if (task_.valid()) task_.wait();
}

void FrameWriter::finish_alone() {
  await_thread();
  proceed(Wait::no);
  if (stage_ == Stage::writing) proceed(Wait::yes);
}

void FrameWriter::proceed(Wait wait) {
  if (stage_ == Stage::formatting && task_has_ended(wait)) {
    stage_ = rank_ == cluster_.first ? Stage::gathering : Stage::sending;
    if (stage_ == Stage::sending) send();
  }
  if (stage_ == Stage::sending && has_sent(wait)) stage_ = Stage::idle;
  if (stage_ == Stage::gathering && has_gathered(wait)) {
    task_ = std::async(std::launch::async, [this] {
      Text all = std::move(own_);
      for (std::string& piece : std::exchange(received_, {})) all.push_back(std::move(piece));
      frame_.write(all);
    });
    stage_ = Stage::writing;
  }
  if (stage_ == Stage::writing) task_has_ended(wait);
}

// If so the writer is idle, also when it passes on the task's exception.
bool FrameWriter::task_has_ended(Wait wait) {
  if (wait == Wait::no && task_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return false;
  stage_ = Stage::idle;
  task_.get();
  return true;
}

void FrameWriter::send() {
  if (own_.empty()) own_.emplace_back();
  sends_.resize(own_.size());
  for (std::size_t k = 0; k < own_.size(); ++k) {
    MPI_Isend(own_[k].data(), static_cast<int>(own_[k].size()), MPI_CHAR, cluster_.first,
              k + 1 == own_.size() ? last_piece : more_follow, messages_, &sends_[k]);
  }
}

bool FrameWriter::has_sent(Wait wait) {
  const auto count = static_cast<int>(sends_.size());
  int done = 1;
  wait == Wait::yes ? MPI_Waitall(count, sends_.data(), MPI_STATUSES_IGNORE)
                    : MPI_Testall(count, sends_.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

bool FrameWriter::has_gathered(Wait wait) {
  while (sender_ < cluster_.first + cluster_.size) {
    MPI_Status status;
    int arrived = 1;
    wait == Wait::yes ? MPI_Probe(sender_, MPI_ANY_TAG, messages_, &status)
                      : MPI_Iprobe(sender_, MPI_ANY_TAG, messages_, &arrived, &status);
    if (arrived == 0) return false;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    std::string& piece = received_.emplace_back(length, '\0');
    MPI_Recv(piece.data(), length, MPI_CHAR, sender_, status.MPI_TAG, messages_, MPI_STATUS_IGNORE);
    if (status.MPI_TAG == last_piece) ++sender_;
  }
  return true;
}

}  // namespace tessera
