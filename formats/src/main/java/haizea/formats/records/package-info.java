/** Typed records: how each part of a server names, reads and changes what it keeps in the store beside the leases. */
@NullMarked
package haizea.formats.records;

import org.jspecify.annotations.NullMarked;
