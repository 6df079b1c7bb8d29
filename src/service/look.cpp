#include "service/look.hpp"

#include <atomic>

namespace samepulse::service {
namespace {

constexpr double kProgressEveryS = 0.5;
/// Some seconds of video. Past that the machine isn't keeping up, and pictures are let go.
constexpr int kMostUnread = 150;
constexpr double kLongestSilenceS = 2;
constexpr auto kNoPictures = "no pictures arrive in time: check the camera and the connection";

}  // namespace

struct Look::Reading {
  video::LiveFace::News news{};
  double stamp_s = 0;
  std::optional<std::string> trouble{};
  std::optional<std::string> failure{};
};

struct Look::Reader {
  video::CameraMethod method;
  std::atomic<bool> wanted = true;
  std::unique_ptr<video::LiveFace> face{};
  double starts_s = 0;

  Reading read(const video::Snapshot& snapshot) try {
    if (!wanted) return {};
    if (!face) face = video::LiveFace::open(method);
    Reading reading{face->push(snapshot), snapshot.time_s};
    starts_s = reading.news.starts_s.value_or(starts_s);
    reading.trouble = face->trouble_since(starts_s);
    return reading;
  } catch (const std::exception& error) {
    return {.failure = error.what()};
  }
};

Look::Look(Hub& hub, Link& phone, DeviceClock& clock, std::optional<SimulatedCamera> simulated)
    : hub_(hub),
      phone_(phone),
      clock_(clock),
      simulated_(std::move(simulated)),
      // The networks were trained on real faces.
      reader_(new Reader{simulated_ ? video::CameraMethod::pbv : hub.surroundings().camera}),
      opened_s_(hub.now_s()),
      seen_s_(opened_s_) {}

Look::~Look() {
  reader_->wanted = false;
}

void Look::see(video::Snapshot snapshot) {
  if (over_ || simulated_) return;
  const double now_s = hub_.now_s();
  using enum DeviceClock::Pace;
  clock_.follow(snapshot.time_s, now_s, round_ ? not_at_all : at_once);
  double& last_s = last_stamps_s_[snapshot.is_crop ? 1 : 0];
  if (!clock_.is_known() || clock_.objection(snapshot.time_s, last_s, now_s, DeviceClock::kTimelyS))
    return;
  last_s = snapshot.time_s;
  read(std::move(snapshot));
}

void Look::read(video::Snapshot snapshot) {
  seen_s_ = hub_.now_s();
  // Searching a whole view is slow, so only one waits at a time.
  const bool is_view = !snapshot.is_crop;
  if (unread_ >= kMostUnread || (is_view && std::exchange(views_unread_, true))) return;
  ++unread_;
  hub_.surroundings().for_camera(
      [reader = reader_, snapshot = std::move(snapshot), weak = weak_from_this(), is_view] {
        return [reading = reader->read(snapshot), weak, is_view] {
          const auto look = weak.lock();
          if (!look) return;
          --look->unread_;
          if (is_view) look->views_unread_ = false;
          look->hear(reading);
        };
      });
}

void Look::hear(const Reading& reading) {
  if (over_) return;
  if (reading.failure) return cancel(*reading.failure);
  const video::LiveFace::News& news = reading.news;
  advice_ = news.advice;
  read_s_ = reading.stamp_s;
  if (news.aim && simulated_) simulated_->aim(*news.aim);
  if (news.aim && !simulated_) phone_.send(notice::aim(*news.aim));
  if (news.starts_s) begin_round(*news.starts_s);
  if (!round_) return;
  round_->blame(reading.trouble);
  for (Frame frame : news.pulse) {
    frame.time_s = line_.to_host(frame.time_s);
    frame.delay_s = std::max(0.0, hub_.now_s() - frame.time_s);
    round_->push(frame);
  }
  round_->tick();
}

void Look::begin_round(double face_s) try {
  if (!simulated_) line_ = clock_.line();
  start_s_ = std::max(line_.to_host(face_s), hub_.now_s());
  round_.emplace(hub_,
                 Round::Token{.id = phone_.caller().id,
                              .simulated = simulated_.has_value(),
                              .uncertainty_s = simulated_ ? 0 : clock_.uncertainty_s()},
                 start_s_);
} catch (const Refusal& refusal) {
  finish(refusal.what());
}

void Look::tick(double now_s) {
  if (over_) return;
  if (simulated_) film(now_s);
  if (now_s > seen_s_ + kLongestSilenceS) {
    advice_ = kNoPictures;
    if (round_) round_->blame(advice_);
  }
  if (round_) round_->tick();
  if (round_ && round_->is_over()) return finish(std::nullopt);
  if (!round_ && now_s > opened_s_ + kFindFaceWithinS) return finish(advice_.value_or(kNoPictures));
  if (now_s < progress_at_s_) return;
  progress_at_s_ = now_s + kProgressEveryS;
  const double used = round_ ? (now_s - start_s_) / match::kAttemptS : 0;
  phone_.send(notice::progress(std::clamp(used, 0.0, 1.0), advice_, read_s_));
}

void Look::film(double now_s) {
  for (video::Snapshot& snapshot : simulated_->capture(now_s)) {
    if (!snapshot.is_crop) phone_.send(write_snapshot(snapshot), true);
    read(std::move(snapshot));
  }
}

void Look::cancel(const std::string& reason) {
  if (round_) round_->cancel(reason);
  finish(round_ ? std::nullopt : std::optional(reason));
}

void Look::finish(const std::optional<std::string>& message) {
  if (!std::exchange(over_, true)) phone_.send(notice::done(message));
}

}  // namespace samepulse::service
