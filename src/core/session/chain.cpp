#include "core/session/chain.hpp"

#include <algorithm>

namespace samepulse::session {

Chain::Chain(std::size_t capacity, double lifetime_s) : lifetime_s_(lifetime_s) {
  links_.reserve(capacity);
}

const Chain::Link* Chain::find(Id id) const {
  const auto link = std::ranges::lower_bound(links_, id, {}, &Link::id);
  return link != links_.end() && link->id == id ? &*link : nullptr;
}

const Chain::Link* Chain::above(const Link& link) const {
  return link.voucher ? find(*link.voucher) : nullptr;
}

std::optional<int> Chain::depth(const Link& link, std::optional<Id> top) const {
  int steps = 0;
  for (const Link* at = &link; at != nullptr && !at->falls; at = above(*at), ++steps) {
    if (top ? at->id == top : !at->voucher) return steps;
  }
  return std::nullopt;
}

void Chain::put(const Link& link) {
  const auto place = std::ranges::lower_bound(links_, link.id, {}, &Link::id);
  if (place != links_.end() && place->id == link.id) {
    *place = link;
  } else {
    links_.insert(place, link);
  }
}

void Chain::add_root(Id id, double now_s) {
  put({id, std::nullopt, now_s + lifetime_s_});
}

bool Chain::may_vouch(Id voucher) const {
  const Link* link = find(voucher);
  return link != nullptr && depth(*link).value_or(kMostDepth) < kMostDepth;
}

bool Chain::may_vouch(Id voucher, Id id) const {
  if (!may_vouch(voucher)) return false;
  const Link& link = *find(voucher);
  if (depth(link, id)) return false;
  const int room = kMostDepth - *depth(link) - 1;
  return std::ranges::all_of(
      links_, [&](const Link& other) { return depth(other, id).value_or(0) <= room; });
}

bool Chain::add_vouched(Id voucher, Id id) {
  if (!may_vouch(voucher, id)) return false;
  put({id, voucher, find(voucher)->expires_s});
  return true;
}

void Chain::remove(Id id) {
  std::erase_if(links_, [id](const Link& link) { return link.id == id; });
  for (Link& link : links_) {
    if (link.voucher == id) link.falls = Reason::voucher_locked;
  }
}

void Chain::end_vouching() {
  for (Link& link : links_) {
    if (link.voucher) link.falls = Reason::vouching_ended;
  }
}

std::optional<Chain::Fall> Chain::next_fall(double now_s) const {
  for (const Link& link : links_) {
    if (link.falls) return Fall{link.id, *link.falls};
    if (now_s >= link.expires_s) return Fall{link.id, Reason::too_old};
  }
  return std::nullopt;
}

std::optional<Chain::Id> Chain::voucher_of(Id id) const {
  const Link* link = find(id);
  return link != nullptr ? link->voucher : std::nullopt;
}

}  // namespace samepulse::session
