/* The further columns of a tidy file that tell how to read it. */
#ifndef SUBTOWER_PROTOCOLS_TIDY_COLUMNS_H
#define SUBTOWER_PROTOCOLS_TIDY_COLUMNS_H

#define FIELD_TASK "task"
/* Overrides `task`, which a study may use for its own labels. */
#define FIELD_TASK_SPEC "task_spec"
#define FIELD_SIMULATED "simulated"
#define FIELD_ILLEGAL "illegal"

/* Columns of a full export, and of the JSON form once it is a table. They are not kept. */
#define FRAME_DATASET_NAME "dataset.name"
#define FRAME_DATASET_SOURCE "dataset.source"
#define FRAME_DATASET_CITATION "dataset.citation"
/* A design's text, or NO_DESIGN. It holds for the subject's later trials too, until the next. */
#define FRAME_DESIGN "dataset.design"
#define NO_DESIGN "none"
#define FRAME_PRACTICE "dataset.keep_practice" /* practice was kept once, and is kept again */
#define FRAME_TASK "trial.task"
#define FRAME_SIMULATED "subject.simulated"

#endif
