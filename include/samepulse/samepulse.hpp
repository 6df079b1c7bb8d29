#pragma once

#include <samepulse/samepulse.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

/// samepulse's C++ API. It wraps the C API, whose header says what each call does, and never
/// throws.
namespace samepulse {
inline namespace v1 {

using Status = samepulse_status;
using State = samepulse_state;
using Event = samepulse_event;
using Witnesses = samepulse_witnesses;
using Verdict = std::array<std::uint8_t, SAMEPULSE_VERDICT_BYTES>;

struct Options : samepulse_options {
  Options() noexcept : samepulse_options(samepulse_default_options()) {}
};

/// A model from the bytes of its file, for `Options::guard_model` or `match_model`. Check it before
/// use: one that couldn't be read gives a null, which stands for the built-in model.
class Model {
 public:
  explicit Model(std::span<const std::byte> bytes) noexcept {
    samepulse_model* model = nullptr;
    status_ = samepulse_create_model(bytes.data(), bytes.size(), &model, why_.data(), why_.size());
    model_.reset(model);
  }

  /// Why it couldn't be made, or `SAMEPULSE_OK`; and what is wrong with a bad one, in English.
  [[nodiscard]] Status status() const noexcept { return status_; }
  [[nodiscard]] const char* why() const noexcept { return why_.data(); }
  explicit operator bool() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const samepulse_model* get() const noexcept { return model_.get(); }

 private:
  struct Destroy {
    void operator()(samepulse_model* model) const noexcept { samepulse_destroy_model(model); }
  };

  std::unique_ptr<samepulse_model, Destroy> model_;
  Status status_;
  std::array<char, 160> why_{};
};

/// Follows one wearer from a login on. If it couldn't be made, or was moved from, it stays locked.
class Guard {
 public:
  explicit Guard(const Options& options = {}) noexcept
      : Guard(samepulse_create_guard_sized, options) {}

  /// Why it couldn't be made, or `SAMEPULSE_OK`.
  [[nodiscard]] Status status() const noexcept { return status_; }
  explicit operator bool() const noexcept { return engine_ != nullptr; }

  Status log_in(double now_s) noexcept { return samepulse_log_in(get(), now_s); }
  Status log_out(double now_s) noexcept { return samepulse_log_out(get(), now_s); }
  Status contact_lost(double now_s) noexcept { return samepulse_contact_lost(get(), now_s); }
  Status radio_lost(double now_s) noexcept { return samepulse_radio_lost(get(), now_s); }
  Status radio_strength(double now_s, double strength_dbm) noexcept {
    return samepulse_radio_strength(get(), now_s, strength_dbm);
  }
  Status advance(double now_s) noexcept { return samepulse_advance(get(), now_s); }

  /// `values` holds each sample's channels in turn.
  Status push(std::span<const double> times_s, std::span<const double> values) noexcept {
    if (values.size() != times_s.size() * samepulse_sample_size(get()))
      return SAMEPULSE_INVALID_ARGUMENT;
    return samepulse_push(get(), times_s.data(), values.data(), times_s.size());
  }
  /// One sample of one channel.
  Status push(double time_s, double value) noexcept { return push({&time_s, 1}, {&value, 1}); }

  std::optional<Event> poll() noexcept {
    Event event{};
    return samepulse_poll(get(), &event) ? std::optional(event) : std::nullopt;
  }
  [[nodiscard]] State state() const noexcept { return samepulse_get_state(get()); }
  [[nodiscard]] samepulse_opening opened_by() const noexcept { return samepulse_opened_by(get()); }
  [[nodiscard]] Witnesses witnesses() const noexcept {
    Witnesses witnesses{};
    samepulse_get_witnesses(get(), &witnesses);
    return witnesses;
  }

 protected:
  Guard(decltype(&samepulse_create_guard_sized) create, const Options& options) noexcept {
    samepulse_engine* engine = nullptr;
    status_ = create(&options, sizeof(samepulse_options), &engine);
    engine_.reset(engine);
  }

  [[nodiscard]] samepulse_engine* get() const noexcept { return engine_.get(); }

 private:
  friend class Link;

  struct Destroy {
    void operator()(samepulse_engine* engine) const noexcept { samepulse_destroy(engine); }
  };

  std::unique_ptr<samepulse_engine, Destroy> engine_;
  Status status_;
};

/// The whole flow: a guard that a match can open too.
class Wearer : public Guard {
 public:
  explicit Wearer(const Options& options = {}) noexcept
      : Guard(samepulse_create_wearer_sized, options), token_channels_(options.token.channels) {}

  Status begin_match(double now_s) noexcept { return samepulse_begin_match(get(), now_s); }
  Status push_token(std::span<const double> times_s, std::span<const double> values) noexcept {
    if (values.size() != times_s.size() * token_channels_) return SAMEPULSE_INVALID_ARGUMENT;
    return samepulse_push_token(get(), times_s.data(), values.data(), times_s.size());
  }
  Status push_token(double time_s, double value) noexcept {
    return push_token({&time_s, 1}, {&value, 1});
  }
  Status end_token() noexcept { return samepulse_end_token(get()); }
  Status abandon_match() noexcept { return samepulse_abandon_match(get()); }
  /// For the `SplitWearer` whose samples it matched.
  [[nodiscard]] std::optional<Verdict> verdict() const noexcept {
    Verdict verdict{};
    return samepulse_get_verdict(get(), verdict.data()) ? std::optional(verdict) : std::nullopt;
  }

  [[nodiscard]] unsigned failures() const noexcept { return samepulse_failures(get()); }
  [[nodiscard]] double match_wait_s() const noexcept { return samepulse_match_wait_s(get()); }

 private:
  std::size_t token_channels_;
};

/// A wearer whose phone runs its matches.
class SplitWearer : public Guard {
 public:
  explicit SplitWearer(const Options& options = {}) noexcept
      : Guard(samepulse_create_split_wearer_sized, options) {}

  Status begin_match(double now_s) noexcept { return samepulse_begin_match(get(), now_s); }
  Status push_verdict(double now_s, std::span<const std::uint8_t> verdict) noexcept {
    return samepulse_push_verdict(get(), now_s, verdict.data(), verdict.size());
  }
  Status abandon_match() noexcept { return samepulse_abandon_match(get()); }

  [[nodiscard]] unsigned failures() const noexcept { return samepulse_failures(get()); }
  [[nodiscard]] double match_wait_s() const noexcept { return samepulse_match_wait_s(get()); }
};

/// Makes each of two wearables the other's second pulse, for as long as all three last. Any of them
/// may be moved. They count as one engine, for one thread at a time.
class Link {
 public:
  Link(Guard& first, Guard& second) noexcept {
    samepulse_link* link = nullptr;
    status_ = samepulse_create_link(first.get(), second.get(), &link);
    link_.reset(link);
  }

  /// Why it couldn't be made, or `SAMEPULSE_OK`.
  [[nodiscard]] Status status() const noexcept { return status_; }
  explicit operator bool() const noexcept { return link_ != nullptr; }

 private:
  struct Destroy {
    void operator()(samepulse_link* link) const noexcept { samepulse_destroy_link(link); }
  };

  std::unique_ptr<samepulse_link, Destroy> link_;
  Status status_;
};

}  // namespace v1
}  // namespace samepulse
