// Where on the web others can find this page. Only the form of the address is checked, since the page sends nothing.

const KEY = "speedfactor-home";

export const isOnTheWeb = (): boolean => /^https?:$/.test(location.protocol);

/** The address as a link must have it, or what is wrong with it. */
export function checkHome(typed: string): { home: string } | { fault: string } {
  const text = typed.trim();
  if (/^(file:|[a-z]:[\\/]|[\\/~.])/i.test(text)) {
    return { fault: "That is a place on your own disk. Put the file on a web host, and give its address there." };
  }
  const unlike = { fault: "That is not a web address. Give it in full, as in https://example.org/odds.html." };
  let url: URL;
  try {
    url = new URL(/^[a-z]+:(?!\d)/i.test(text) ? text : `https://${text}`);
  } catch {
    return unlike;
  }
  const isAHost = /^([\w-]+\.)+[\w-]+$/.test(url.hostname) && !/\.html?$/.test(url.hostname);
  if (!/^https?:$/.test(url.protocol) || !isAHost) return unlike;
  if (url.username || url.password) return { fault: "Leave the name and password out of it: everyone would see them." };
  if (/^(www\.)?github\.com$|^raw\.githubusercontent\.com$/.test(url.hostname)) {
    return { fault: "That address shows the file's text. Give the one at which the page itself opens." };
  }
  url.hash = "";
  return { home: url.href };
}

// Some browsers refuse storage to a file on disk. The address then lasts as long as the page is open.
let remembered = "";

export function rememberedHome(): string {
  try {
    return localStorage.getItem(KEY) ?? remembered;
  } catch {
    return remembered;
  }
}

export function rememberHome(home: string): void {
  remembered = home;
  try {
    localStorage.setItem(KEY, home);
  } catch {}
}
