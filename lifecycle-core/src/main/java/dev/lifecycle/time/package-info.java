/** The clock behind all expiry, back-off and pacing. */
@NullMarked
package dev.lifecycle.time;

import org.jspecify.annotations.NullMarked;
