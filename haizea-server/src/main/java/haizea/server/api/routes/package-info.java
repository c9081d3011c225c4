/** The API's operations: each class declares some, with their fields, and hands them to the services. */
@NullMarked
package haizea.server.api.routes;

import org.jspecify.annotations.NullMarked;
