#include "service/simulated_camera.hpp"

namespace samepulse::service {
namespace {

constexpr double kPeriodS = 1.0 / 30;
constexpr double kViewEveryS = 0.3;
constexpr double kLongestBacklogS = 1;
constexpr int kViewWidth = 160;
constexpr int kViewHeight = 120;

}  // namespace

std::vector<video::Snapshot> SimulatedCamera::capture(double now_s) {
  constexpr int kSide = video::Aim::kSide;
  std::vector<video::Snapshot> pictures;
  if (next_s_ < now_s - kLongestBacklogS) next_s_ = now_s;
  while (next_s_ <= now_s) {
    const double person_s = next_s_ - epoch_s_;
    if (next_s_ >= view_at_s_) {
      view_at_s_ = next_s_ + kViewEveryS;
      pictures.push_back({next_s_, false, kViewWidth, kViewHeight, 0, 0,
                          face_.draw(person_s, {}, kViewWidth, kViewHeight)});
    }
    if (aim_) {
      const double width = aim_->width;
      const double height = aim_->height;
      const sim::Face::Area area{aim_->left / width, aim_->top / height, kSide / width,
                                 kSide / height};
      pictures.push_back({next_s_, true, kSide, kSide, aim_->left, aim_->top,
                          face_.draw(person_s, area, kSide, kSide)});
    }
    next_s_ += kPeriodS;
  }
  return pictures;
}

}  // namespace samepulse::service
