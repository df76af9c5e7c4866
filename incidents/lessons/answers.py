from incidents.matching.lessons import apply_lessons as apply_lessons
