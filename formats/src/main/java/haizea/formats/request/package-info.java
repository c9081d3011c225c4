/** The one typed request for a lease, which XML, JSON, flags, templates and traces are all parsed into. */
@NullMarked
package haizea.formats.request;

import org.jspecify.annotations.NullMarked;
