/** Plumbing that knows nothing of leases: opening and writing files, JSON, XML and hashes. */
@NullMarked
package haizea.formats.io;

import org.jspecify.annotations.NullMarked;
