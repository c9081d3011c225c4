/** What users are told about their leases: histories and events. */
@NullMarked
package haizea.server.events;

import org.jspecify.annotations.NullMarked;
