// The types of docs/protocol.md.

export const PROTOCOL = 1;
export const PHONE_PROTOCOL = 2;

/** @typedef {"locked" | "enrolling" | "trusted" | "doubt"} State */
/** @typedef {"accept" | "reject" | "retry"} Decision */
/** @typedef {"phone" | "wearable" | "app"} Kind */
/** @typedef {"passkey" | "pin"} Proof */

/**
 * @typedef {object} Device
 * @property {number} id
 * @property {string} name
 * @property {Kind} kind
 * @property {boolean} connected
 * @property {boolean} [simulated]
 * @property {State} [state]
 * @property {string} [reason]
 * @property {boolean} [asks]
 * @property {boolean} [matching]
 * @property {number | null} [vouched_by]
 * @property {number | null} [unlocked_by]
 * @property {number} [failures]
 * @property {number} [wait_s]
 * @property {boolean} [disabled]
 * @property {Proof} [proof]
 * @property {"owner" | "stranger" | "nobody"} [wearer]
 */

/** @typedef {{time: number, device: string, event: string, reason: string}} Entry */
/** @typedef {{history: Entry[], older: number | null}} HistoryPage */
/** @typedef {{demo?: boolean, program?: string, state?: string, authority?: string}} About */
/** @typedef {{link: string, qr: string[]}} Way */
/** @typedef {{code: string, expires_in_s: number, by_address: Way[]} & Way} Code */
/** @typedef {{id: number, name: string, kind: Kind, token: string}} Pairing */
/** @typedef {{challenge: string, rp_id: string, user_id: string}} PasskeyOptions */
/** @typedef {{kind: Kind, name: string, proof?: Proof} & PasskeyOptions} PairingOptions */
/** @typedef {{challenge: string, rp_id: string, credential_id: string}} Challenge */
/** @typedef {{challenge: string, rp_id: string, credential_ids: string[]}} RecoveryOptions */
/** @typedef {{token: number, wearables: number[], fraction: number}} Vouch */
/** @typedef {{extractor: string | null, weights: string[]}} CameraOffer */
/** @typedef {{id: number, name: string, decision: Decision, reason: string}} Result */

/**
 * @typedef {object} Wave
 * @property {number} id
 * @property {number} rate_hz
 * @property {(number | null)[]} values
 * @property {"clear" | "weak" | "none"} quality
 * @property {number | null} evidence
 */

/**
 * What the server sends.
 * @typedef {{type: "welcome", id?: number, name?: string, proof?: Proof}
 *   | {type: "ping", id: number}
 *   | {type: "error", status: number, message: string}
 *   | {type: "state", state: State}
 *   | {type: "pace", prompt: boolean}
 *   | {type: "write", bytes: string}
 *   | {type: "unusable", message: string}
 *   | {type: "refused", why: "late" | "early" | "repeated"}
 *   | {type: "devices", devices: Device[], vouching: boolean, demo: boolean}
 *   | {type: "device", device: Device}
 *   | {type: "self", device: Device}
 *   | {type: "vouches", offered: number[], running: Vouch[]}
 *   | {type: "storage", stored: boolean}
 *   | {type: "camera"} & CameraOffer
 *   | {type: "revoked", id: number}
 *   | {type: "history", entry: Entry}
 *   | {type: "result"} & Result
 *   | {type: "wave"} & Wave
 *   | {type: "challenge"} & Challenge
 *   | {type: "looking"}
 *   | {type: "progress", fraction: number, advice: string | null}
 *   | {type: "done", message: string | null, status: number | null}} Message
 */
