// Requests to the server.

/** @import {Kind, Report, View} from "./types.js" */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {Report[]} reports
   */
  constructor(status, reports) {
    super(reports[0]?.message);
    this.status = status;
    this.reports = reports;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [how]
 */
export async function request(path, how) {
  const response = await fetch(`api/${path}`, how).catch(() => {
    const hint = "this page goes on by itself once `zrf serve` is running again";
    throw new Refusal(0, [{ isError: true, message: "zrf does not answer", hint, source: [] }]);
  });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).reports);
  return response;
}

/** @param {string} path */
export const get = async (path) => (await request(path)).json();

/**
 * @param {string} path
 * @param {object} [data]
 */
export async function post(path, data = {}) {
  return (await request(path, { method: "POST", body: data instanceof Blob ? data : JSON.stringify(data) })).json();
}

/**
 * @param {View} view
 * @param {string} name
 */
export const artUrl = (view, name) => `api/tables/${view.key}/art/${view.stage.edition}/${name}`;

/**
 * @param {View} view
 * @param {Kind} kind
 */
export const pieceUrl = (view, { owner, piece }) => artUrl(view, `pieces/${owner}/${piece}`);
