#pragma once

#include <optional>

#include "core/camera/face_finder.hpp"
#include "core/camera/patch.hpp"
#include "core/camera/trouble.hpp"

namespace samepulse::camera {

struct Sighting {
  /// The rest is valid unless the face is lost, when the crop is empty.
  std::optional<Trouble> trouble;
  /// From the forehead to the chin, as the networks were trained.
  Rectangle crop{};
  Patch patch{};
  /// A face was chosen in this picture. Earlier sightings were of a candidate that was dropped.
  bool new_face = false;
  /// The choice is final: no other face will ever be followed.
  bool settled = false;
};

/// Follows one face. Aligning each picture to an earlier view of it gives a steady box; the
/// detector runs a few times a second, to confirm that it is a face and to correct drift.
///
/// The largest face is chosen, unless another is nearly as large. The choice is final once it has
/// had no rival for a moment. From then on, a face that was lost or has company is followed only
/// while it looks like an earlier view of itself.
class FaceTracker {
 public:
  explicit FaceTracker(std::unique_ptr<FaceDetector> detector);

  Sighting follow(const Picture& picture);

 private:
  /// Where the detector's square lies, in sides of the aligned square.
  struct Framing {
    double right = 0;
    double down = 0;
    double scale = 1;

    void approach(const Framing& goal, double share);
    [[nodiscard]] Square applied_to(Square aligned) const;
    static Framing between(Square aligned, Square face);
  };

  struct View {
    Patch patch;
    Framing framing;
  };

  struct Track {
    Square aligned;
    /// What pictures are aligned to, until the face has changed too much from it.
    Patch key;
    Patch latest;
    Framing framing{};
    Framing mean_detection{};
    double detections = 1;
    double chosen_s = 0;
    double seen_s = 0;
    double confirmed_s = 0;
    /// In face widths a second, smoothed.
    double speed = 0;
  };

  /// A look for rivals. Searching it costs more than all else in a second of video, and once the
  /// choice is final, rivals matter only while the face is unlike its views. So it waits until
  /// then.
  struct LookAround {
    double time_s;
    Square face;
    FaceFinder::Snapshot surroundings;
  };

  bool keep_up(const Picture& picture);
  /// Searches the looks that wait, the latest first, until one shows a rival.
  bool finds_rival();
  void move_to(const Picture& picture, const Alignment& found);
  void confirm(const Picture& picture);
  void remember_view();
  bool choose(const Picture& picture);
  void find_again(const Picture& picture);
  void lose(Trouble trouble);
  /// Gives up a candidate.
  void drop(Trouble trouble);
  [[nodiscard]] bool rival_seen_within(double seconds, const Picture& picture) const;
  [[nodiscard]] Trouble why_no_face(const Picture& picture) const;
  [[nodiscard]] Sighting sighting(bool new_face) const;

  FaceFinder finder_;
  std::optional<Track> track_;
  WipedDeque<View> views_;
  bool settled_ = false;
  /// Why the face isn't held. The track, if there is one, is where it last was.
  std::optional<Trouble> lost_ = Trouble::no_face;
  std::optional<double> detected_s_;
  double looked_around_s_ = 0;
  /// Those of the last few seconds that are yet to be searched.
  WipedDeque<LookAround> looks_;
  std::optional<double> rival_seen_s_;
};

}  // namespace samepulse::camera
