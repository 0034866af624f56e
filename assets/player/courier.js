// Brings a scene's later panels. Its player may come before it, after it, or anew.

export default function ({ data }) {
  (window.hedgerowLater ??= {})[data.name] = data;
  dispatchEvent(new Event("hedgerow-later"));
}
