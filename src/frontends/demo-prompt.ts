export const DEMO_PROMPT = 'Write a function that shows seconds as a clock, and test it';
