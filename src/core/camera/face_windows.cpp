#include "core/camera/face_windows.hpp"

#include <algorithm>
#include <array>

#include "core/nn/floats.hpp"

#define HWY_TARGET_INCLUDE "core/camera/face_windows.cpp"
#include "core/camera/lanes.hpp"

// The work goes by strips that are one vector wide, and stay in the nearest cache.
HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

constexpr size_t kTaps = FaceModel::kWindow;
using Taps = std::array<float, kTaps>;

/// Filters rows from `y` on, `kRows` at once, whose sums don't wait for one another. A row's values
/// are `kTaps` vectors in a line, and begin `kStep` vectors after the last row's.
template <size_t kStep, bool kAdds, size_t kRows = 8>
HWY_INLINE void filter(const Taps& taps, const float* values, size_t rows, float* sums,
                       size_t y = 0) {
  for (; y + kRows <= rows; y += kRows) {
    Vector block[kRows];
    for (size_t i = 0; i < kRows; ++i) block[i] = kAdds ? load(sums + (y + i) * kLanes) : all(0);
    for (size_t tap = 0; tap < kTaps; ++tap) {
      for (size_t i = 0; i < kRows; ++i) {
        block[i] =
            hn::MulAdd(all(taps[tap]), load(values + ((y + i) * kStep + tap) * kLanes), block[i]);
      }
    }
    for (size_t i = 0; i < kRows; ++i) store(block[i], sums + (y + i) * kLanes);
  }
  if constexpr (kRows > 1) filter<kStep, kAdds, kRows / 2>(taps, values, rows, sums, y);
}

class Strip {
 public:
  Strip(const Gradients& gradients, const FaceModel& model)
      : gradients_(gradients),
        poses_(model.poses),
        rows_(gradients.rows()),
        terms_done_(poses_.size()),
        shifted_(rows_ * kTaps * kLanes),
        halfway_((rows_ + kTaps - 1) * kLanes),
        scores_(poses_.size() * rows_ * kLanes) {}

  void score(size_t left) {
    std::ranges::fill(scores_, 0.0F);
    std::ranges::fill(terms_done_, 0);
    for (size_t feature = 0; feature < Gradients::kFeatures; ++feature) {
      shift(gradients_.feature(feature) + left);
      for (size_t pose = 0; pose < poses_.size(); ++pose) {
        for (const FaceModel::Term& term : poses_[pose].terms.subspan(terms_done_[pose])) {
          if (term.feature != feature) break;
          add(term, &scores_[pose * rows_ * kLanes]);
          ++terms_done_[pose];
        }
      }
    }
  }

  void collect(size_t left, WipedVector<FaceWindow>& windows) const {
    const size_t width = std::min(kLanes, gradients_.columns() - left);
    const float* scores = scores_.data();
    for (const FaceModel::Pose& pose : poses_) {
      for (size_t y = 0; y < rows_; ++y, scores += kLanes) {
        if (hn::AllTrue(kTag, load(scores) < all(pose.threshold))) continue;
        for (size_t x = 0; x < width; ++x) {
          if (scores[x] >= pose.threshold)
            windows.push_back({left + x, y, scores[x] - pose.threshold});
        }
      }
    }
  }

 private:
  /// A vector that isn't aligned takes twice as long to load, and ten or so terms read each.
  void shift(const float* feature) {
    float* target = shifted_.data();
    const size_t stride = gradients_.stride();
    for (size_t y = rows_; y > 0; --y, feature += stride, target += kTaps * kLanes) {
      for (size_t tap = 0; tap < kTaps; ++tap) store(load(feature + tap), target + tap * kLanes);
    }
  }

  HWY_NOINLINE void add(const FaceModel::Term& term, float* scores) {
    float* halfway = halfway_.data();
    const size_t rows = rows_;
    filter<kTaps, false>(term.across, shifted_.data(), rows, halfway + Gradients::kMargin * kLanes);
    filter<1, true>(term.down, halfway, rows, scores);
  }

  const Gradients& gradients_;
  std::span<const FaceModel::Pose> poses_;
  size_t rows_;
  WipedVector<size_t> terms_done_;
  /// One feature: for each row, a vector for each tap.
  nn::Floats shifted_;
  /// That, filtered across, between margins of zeros.
  nn::Floats halfway_;
  /// [pose, row, lane]
  nn::Floats scores_;
};

WipedVector<FaceWindow> face_windows(const Gradients& gradients, const FaceModel& model) {
  WipedVector<FaceWindow> windows;
  Strip strip(gradients, model);
  for (size_t left = 0; left < gradients.columns(); left += kLanes) {
    strip.score(left);
    strip.collect(left, windows);
  }
  return windows;
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(face_windows);
WipedVector<FaceWindow> face_windows(const Gradients& gradients, const FaceModel& model) {
  return HWY_DYNAMIC_DISPATCH(face_windows)(gradients, model);
}

}  // namespace samepulse::camera
#endif
