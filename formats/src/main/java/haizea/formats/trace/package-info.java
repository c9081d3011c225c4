/** Traces of leases and jobs: LWF and SWF files, and annotations. */
@NullMarked
package haizea.formats.trace;

import org.jspecify.annotations.NullMarked;
