// The force laws of contacts, for pairs of grains and for walls alike.
#pragma once

#include "lib/force/force_torque.h"
#include "lib/granular/contact_model.h"

namespace tessera {

// A contact as its first grain sees it.
template <class Real>
struct Contact {
  Vec3<Real> normal;  // towards the first grain
  Real distance, overlap;
  Real own_radius;
  Real radius, mass;        // the effective ones
  Vec3<Real> velocity;      // the first grain's less the second's
  Vec3<Real> spin;          // likewise
  Vec3<Real> surface_spin;  // the sum of each one's spin times its radius
};

template <class Real>
struct HistoryStep {
  Real dt;
  bool advances;  // not in a set-up, which repeats the last step's forces
};

// A kernel for the classic laws alone needs a third fewer registers.
enum class LawRange { classic, all };

// Device code for the force and torque on the first grain of a contact. It updates the history.
template <class Real, LawRange range>
class ContactForce {
  using Vector = Vec3<Real>;
  using Normal = ContactLaws::Normal;
  using Damping = ContactLaws::Damping;
  using Sliding = ContactLaws::Sliding;
  using Twisting = ContactLaws::Twisting;
  static constexpr bool all = range == LawRange::all;

 public:
  TESSERA_DEVICE ContactForce(const ContactModel<Real>& model, const Contact<Real>& contact,
                              HistoryStep<Real> step)
      : laws_(model.laws), c_(model.coefficients), contact_(contact), step_(step) {}

  // Whether grains that no longer overlap still stick together.
  TESSERA_DEVICE bool holds(const ContactHistory<Real>& history) const {
    return all && laws_.normal == Normal::jkr && history.touches() &&
           -contact_.overlap < c_.breaking_gap(contact_.radius);
  }

  TESSERA_DEVICE ForceTorque<Real> apply(ContactHistory<Real>& history) {
    normal_ = contact_.normal;
    if (synchronized()) {
      normal_ = normal_ * contact_.distance - contact_.velocity * (step_.dt / 2);
      normal_ = normal_ * inverse_sqrt(norm_sq(normal_));
    }
    const Real parting = dot(contact_.velocity, normal_);
    const Real elastic = elastic_force();
    damping_scale_ = damping_scale(elastic);
    Real push = elastic - c_.damping * damping_scale_ * parting;
    if (laws_.limits_damping) push = max<Real>(push, 0);
    const bool cohesive = all && laws_.normal >= Normal::dmt;
    load_ = std::fabs(cohesive ? elastic + 2 * c_.pull_off * contact_.radius : push);

    if (!history.touches()) history.sliding.w = ContactHistory<Real>::no_radius;
    const Vector slip =
        contact_.velocity - normal_ * parting - cross(contact_.surface_spin, normal_);
    const Vector friction = sliding_force(slip, history.sliding);
    const Real arm = contact_.own_radius - (laws_.acts_in_overlap ? contact_.overlap / 2 : 0);
    ForceTorque<Real> total{normal_ * push + friction, cross(friction, normal_) * arm};
    if (all && laws_.rolls)
      total.torque += cross(normal_, rolling_force(history.turning.xyz)) * contact_.radius;
    if (all && laws_.twisting != Twisting::none)
      total.torque += normal_ * twisting_torque(history.turning.w);
    return total;
  }

 private:
  TESSERA_DEVICE bool synchronized() const { return all && laws_.synchronized; }

  // Also finds the radius of the area of contact.
  TESSERA_DEVICE Real elastic_force() {
    const Real radius = contact_.radius;
    if (all && laws_.normal == Normal::jkr) {
      const Real unit_sq = c_.adhesion * radius * std::cbrt(radius);
      const Real unit = std::sqrt(unit_sq);
      const Real a = patch_ = jkr_radius(contact_.overlap * radius, unit_sq);
      return c_.stiffness * (a / radius) * (a * a - 3 * unit * std::sqrt(unit * a));
    }
    patch_ = std::sqrt(contact_.overlap * radius);
    if (laws_.normal == Normal::hooke) return c_.stiffness * contact_.overlap;
    const Real hertz = c_.stiffness * patch_ * contact_.overlap;
    return all ? hertz - c_.pull_off * radius : hertz;
  }

  // The root a of a^2 - 2 sqrt(unit^3 a) = hertz_sq, a quartic in sqrt(a). Its terms are scaled to
  // about one, since their sixth powers would leave a float's range.
  static TESSERA_DEVICE Real jkr_radius(Real hertz_sq, Real unit_sq) {
    const Real scale = max(std::fabs(hertz_sq), unit_sq);
    const Real d = hertz_sq / scale;
    const Real cohesion = unit_sq / scale;
    const Real p = 27 * cohesion * cohesion * cohesion;
    const Real q = 8 * d * d * d;
    const Real u = std::cbrt(p + q + std::sqrt(max<Real>(0, p * (p + 2 * q))));
    const Real excess = square(u - 2 * d) / u;
    const Real first = std::sqrt(max<Real>(0, 6 * d + excess));
    const Real second = std::sqrt(max<Real>(0, std::sqrt(8 * p) / first - excess));
    return (first + second) * std::sqrt(scale / 6);
  }

  TESSERA_DEVICE Real damping_scale(Real elastic) const {
    if (all && laws_.damping == Damping::tsuji) {
      const bool pressed = contact_.overlap > 0 && elastic > 0;
      return pressed ? std::sqrt(contact_.mass * (elastic / contact_.overlap)) : 0;
    }
    if (laws_.damping == Damping::velocity) return 1;
    return laws_.damping == Damping::viscoelastic ? contact_.mass * patch_ : contact_.mass;
  }

  // Keeps the length. The factor is exactly one for a tiny turn, so a resting spring cannot creep.
  static TESSERA_DEVICE Vector turned_into_plane(Vector vector, Vector normal) {
    const Real out = dot(vector, normal);
    const Vector flat = vector - normal * out;
    const Real flat_sq = norm_sq(flat);
    return flat * (flat_sq > 0 ? std::sqrt(1 + out * out / flat_sq) : 0);
  }

  // Turns a spring with the contact, and stretches it. Returns whether it has turned a second time,
  // from the normal of half a step ago to the present one.
  TESSERA_DEVICE bool advance(Vector& spring, Vector stretch, Real stiffness, Real limit) const {
    const auto follow = [&](Vector normal) {
      const bool turns =
          std::fabs(dot(spring, normal)) * stiffness > static_cast<Real>(1e-10) * limit;
      if (turns) spring = turned_into_plane(spring, normal);
      return turns;
    };
    follow(normal_);
    spring += stretch;
    return synchronized() && follow(contact_.normal);
  }

  // The force of a spring and a dashpot. Past the limit they slip, and the spring gives way.
  static TESSERA_DEVICE Vector limited(Vector& spring, Real stiffness, Vector drag, Real limit) {
    const Vector force = drag - spring * stiffness;
    const Real strength = std::sqrt(norm_sq(force));
    if (!(strength > limit)) return force;
    if (spring == Vector{}) return {};
    const Vector allowed = force * (limit / strength);
    spring = (drag - allowed) * (1 / stiffness);
    return allowed;
  }

  TESSERA_DEVICE Vector sliding_force(Vector slip, Vec4<Real>& history) const {
    const Real damping = c_.sliding.damping * damping_scale_;
    const Real limit = c_.sliding.limit * load_;
    if (laws_.sliding == Sliding::no_history) {
      const Real speed = std::sqrt(norm_sq(slip));
      return slip * -(damping * speed > limit ? limit / speed : damping);
    }
    Vector& spring = history.xyz;
    const Real stiffness = laws_.mindlin ? c_.sliding.stiffness * patch_ : c_.sliding.stiffness;
    if (!all || laws_.sliding == Sliding::classic) {
      if (step_.advances) {
        spring += slip * step_.dt;
        spring -= normal_ * dot(spring, normal_);
      }
      return limited(spring, stiffness, slip * -damping, limit);
    }
    const bool holds_force = laws_.sliding == Sliding::force;
    if (laws_.rescales && patch_ < history.w) spring = spring * (patch_ / history.w);
    if (step_.advances) {
      if (laws_.rescales) history.w = patch_;
      const Vector stretch = slip * (holds_force ? -stiffness * step_.dt : step_.dt);
      if (advance(spring, stretch, holds_force ? 1 : stiffness, limit))
        slip = turned_into_plane(slip, contact_.normal);
    }
    return limited(spring, holds_force ? -1 : stiffness, slip * -damping, limit);
  }

  TESSERA_DEVICE Vector rolling_force(Vector& history) const {
    const auto [stiffness, damping, friction] = c_.rolling;
    const Vector rolling = cross(contact_.spin, normal_) * contact_.radius;
    Vector spring = history;
    if (step_.advances) advance(spring, rolling * step_.dt, stiffness, friction * load_);
    const Vector force = limited(spring, stiffness, rolling * -damping, friction * load_);
    if (step_.advances) history = spring;
    return force;
  }

  TESSERA_DEVICE Real twisting_torque(Real& spring) const {
    Friction<Real> twisting = c_.twisting;
    if (laws_.twisting == Twisting::marshall) {
      const Real area = patch_ * patch_ / 2;
      twisting = {c_.sliding.stiffness * area, c_.sliding.damping * damping_scale_ * area,
                  c_.sliding.limit * patch_ * 2 / 3};
    }
    const Real rate = dot(contact_.spin, normal_);
    if (step_.advances) spring += rate * step_.dt;
    const Real torque = -twisting.stiffness * spring - twisting.damping * rate;
    const Real limit = twisting.limit * load_;
    if (!(std::fabs(torque) > limit)) return torque;
    const Real resistance = rate == 0 ? 0 : std::copysign(limit, rate);
    spring = (resistance - twisting.damping * rate) / twisting.stiffness;
    return -resistance;
  }

  const ContactLaws& laws_;
  const ContactCoefficients<Real>& c_;
  const Contact<Real>& contact_;
  HistoryStep<Real> step_;
  Vector normal_{};
  Real patch_ = 0;  // the radius of the area of contact
  Real damping_scale_ = 0;
  Real load_ = 0;  // the normal force that bounds all friction
};

}  // namespace tessera
