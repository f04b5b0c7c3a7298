// The values that TPC-H's text columns take. The queries name some; only the count matters of others.

const list = (text: string): string[] => text.trim().split(/\s*,\s*/);
const words = (text: string): string[] => text.trim().split(/\s+/);

function combinations(...syllables: string[]): string[] {
  const extend = (heads: string[], tails: string[]) =>
    heads.flatMap((head) => tails.map((tail) => `${head} ${tail}`));
  return syllables.map(words).reduce(extend);
}

export const REGIONS = list('AFRICA, AMERICA, ASIA, EUROPE, MIDDLE EAST');

export const NATIONS = list(`
  ALGERIA, ARGENTINA, BRAZIL, CANADA, EGYPT, ETHIOPIA, FRANCE, GERMANY, INDIA, INDONESIA, IRAN, IRAQ,
  JAPAN, JORDAN, KENYA, MOROCCO, MOZAMBIQUE, PERU, CHINA, ROMANIA, SAUDI ARABIA, VIETNAM, RUSSIA,
  UNITED KINGDOM, UNITED STATES`);

export const REGION_OF_NATION = [
  0, 1, 1, 1, 4, 0, 3, 3, 2, 2, 4, 4, 2, 4, 0, 0, 0, 1, 2, 3, 4, 2, 3, 3, 1,
];

export const SEGMENTS = list('AUTOMOBILE, BUILDING, FURNITURE, HOUSEHOLD, MACHINERY');
export const PRIORITIES = list('1-URGENT, 2-HIGH, 3-MEDIUM, 4-NOT SPECIFIED, 5-LOW');
export const INSTRUCTIONS = list('COLLECT COD, DELIVER IN PERSON, NONE, TAKE BACK RETURN');
export const MODES = list('AIR, FOB, MAIL, RAIL, REG AIR, SHIP, TRUCK');

export const PART_TYPES = combinations(
  'ECONOMY LARGE MEDIUM PROMO SMALL STANDARD',
  'ANODIZED BRUSHED BURNISHED PLATED POLISHED',
  'BRASS COPPER NICKEL STEEL TIN',
);

export const CONTAINERS = combinations(
  'JUMBO LG MED SM WRAP',
  'BAG BOX CAN CASE DRUM JAR PACK PKG',
);

/** A part is named by five of these 92. */
export const COLOURS = words(`
  amber apricot aqua ash auburn azure beige berry black blond blue brass brick bronze brown buff
  carmine celadon cerise charcoal cherry chestnut citron claret clay cobalt cocoa copper coral cream
  crimson cyan denim ebony ecru emerald fawn fern flax forest garnet ginger gold green grey hazel
  honey indigo ivory jade jet khaki lemon lilac lime magenta maize maroon mauve mint moss mustard navy
  ochre olive onyx orange peach pearl pewter pink plum purple red rose ruby russet rust saffron sage
  sand scarlet sepia silver slate tan taupe teal umber violet white yellow`);

/** With this many, one order's comment in a hundred has `special` and then `requests`. */
export const COMMENT_WORDS = words(`
  special requests pending accounts unusual packages express deposits crates pallets invoices arrive
  wait ship slowly early late under beside the final regular careful fragile sealed spare damp heavy
  returns remain across along near each some many dockside overdue signed weighed sorted stacked
  quietly rarely`);
