/** What points a command at this page's node, from any computer that can open the page. */
export function nodeFlag(): string {
  const url = new URL(".", location.href).href.replace(/\/$/, "");
  // A shell gives meaning to such as the brackets of an IPv6 address.
  return `--node ${/^[\w:/.%-]+$/.test(url) ? url : `'${url.replaceAll("'", "%27")}'`}`;
}
