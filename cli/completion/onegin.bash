source <(onegin completion bash)
